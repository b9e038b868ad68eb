/* libFuzzer changes bytes, which mostly breaks the syntax. This also changes numbers and lines. */
#include "base/random.h"
#include "base/text.h"

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t length, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed);

static bool is_of_number(char c)
{
    return px_is_digit(c) || c == '.' || c == '-';
}

static bool is_of_line(char c)
{
    return c != '\n';
}

/* The run of such bytes at a random place, or the next after it. */
static px_span pick_run(px_span text, bool (*belongs)(char), px_random *random)
{
    size_t start = px_random_below(random, text.length);
    while (start < text.length && !belongs(text.bytes[start]))
        start++;
    size_t end = start;
    while (start > 0 && belongs(text.bytes[start - 1]))
        start--;
    while (end < text.length && belongs(text.bytes[end]))
        end++;
    return (px_span){text.bytes + start, end - start};
}

static px_span pick_awkward_number(px_random *random)
{
    static const char *const numbers[] = {"0",
                                          "-0",
                                          "1",
                                          "-1",
                                          "2",
                                          "3",
                                          "0.1",
                                          "0.5",
                                          "17",
                                          "256",
                                          "65536",
                                          "2147483647",
                                          "4294967296",
                                          "9007199254740993",
                                          "1e-7",
                                          "1e-15",
                                          "1e12",
                                          "1e15",
                                          "1e19",
                                          "3e38",
                                          "-3e38",
                                          "1e-45",
                                          "1e100",
                                          "-1e99",
                                          "1e154",
                                          "1e-300",
                                          "1.7e308",
                                          "-1.7e308",
                                          "5e-324",
                                          "inf",
                                          "-inf",
                                          "nan",
                                          "0.3333333333333333"};
    return px_span_of(numbers[px_random_below(random, PX_LENGTH(numbers))]);
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed)
{
    enum { AWKWARD_NUMBER, OTHER_NUMBER, OTHER_LINE, ONE_MORE_LINE, ONE_LINE_LESS, CHOICES = 9 };
    px_random random = {seed};
    const size_t choice = px_random_below(&random, CHOICES);
    if (length == 0 || choice > ONE_LINE_LESS)
        return LLVMFuzzerMutate(bytes, length, room);

    const px_span text = {(const char *)bytes, length};
    bool (*belongs)(char) = choice <= OTHER_NUMBER ? is_of_number : is_of_line;
    px_span old = pick_run(text, belongs, &random);
    const size_t start = (size_t)(old.bytes - text.bytes);
    PX_AUTO(px_text) changed = {0};
    px_text_add(&changed, (px_span){text.bytes, start});
    if (choice == ONE_LINE_LESS)
        old.length += start + old.length < length;
    else
        px_text_add(&changed, choice == AWKWARD_NUMBER ? pick_awkward_number(&random)
                                                       : pick_run(text, belongs, &random));
    if (choice == ONE_MORE_LINE) {
        px_text_put(&changed, "\n");
        old.length = 0;
    }
    px_text_add(&changed, px_span_after(text, start + old.length));
    if (changed.failed || changed.length == 0 || changed.length > room)
        return LLVMFuzzerMutate(bytes, length, room);
    memcpy(bytes, changed.bytes, changed.length);
    return changed.length;
}
