#include "table/source.h"

#include "base/descriptor.h"
#include "cluster/lender.h"
#include "table/fetch.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#define SIGNATURE(literal)           \
    {                                \
        literal, sizeof(literal) - 1 \
    }

typedef struct {
    px_span start;
    const char *meaning;
} signature;

static const signature foreign_formats[] = {
    {SIGNATURE("\x1f\x8b"), "compressed with gzip; pipe it through zcat"},
    {SIGNATURE("BZh91AY"), "compressed with bzip2; pipe it through bzcat"},
    {SIGNATURE("\3757zXZ"), "compressed with xz; pipe it through xzcat"},
    {SIGNATURE("\x28\xb5\x2f\xfd"), "compressed with zstd; pipe it through zstdcat"},
    {SIGNATURE("PK\3\4"), "a workbook or a zip archive; save or unpack it as CSV"},
    {SIGNATURE("\xd0\xcf\x11\xe0"), "an Excel workbook; save it as CSV"},
    {SIGNATURE("PAR1\x15"), "a Parquet file; export it as CSV"},
    {SIGNATURE("\x93NUMPY"), "a NumPy array; write it with numpy.savetxt"},
    {SIGNATURE("%PDF-"), "a PDF document, not plain text"},
};

static const signature byte_order_marks[] = {
    {SIGNATURE("\xef\xbb\xbf"), "UTF-8"},    {SIGNATURE("\xff\xfe\0\0"), "UTF-32LE"},
    {SIGNATURE("\0\0\xfe\xff"), "UTF-32BE"}, {SIGNATURE("\xff\xfe"), "UTF-16LE"},
    {SIGNATURE("\xfe\xff"), "UTF-16BE"},
};

bool px_source_open(px_source *source, const char *path, px_error *error)
{
    const bool standard = strcmp(path, "-") == 0;
    const char *name = px_source_name(path);
    const int descriptor =
        standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return px_fail(error, "%s: cannot open: %s", name, strerror(errno));

    struct stat status;
    *source = (px_source){.name = name, .descriptor = descriptor};
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode))
        source->size = (size_t)status.st_size;
    return true;
}

px_source px_source_of(const char *name, px_span bytes)
{
    return (px_source){.name = name, .descriptor = -1, .memory = bytes.bytes, .size = bytes.length};
}

static ssize_t read_some(px_source *source, char *room, size_t count)
{
    if (source->descriptor >= 0)
        return read(source->descriptor, room, count);
    count = px_min(count, source->size - source->position);
    memcpy(room, source->memory + source->position, count);
    return (ssize_t)count;
}

static bool refuse_reading(const px_source *source, px_error *error)
{
    return px_fail(error, "%s: cannot read: %s", source->name, strerror(errno));
}

bool px_source_peek(const px_source *source, size_t offset, size_t count, px_text *text,
                    px_error *error)
{
    const size_t start = text->length;
    count = px_min(count, source->size - offset);
    if (source->lenders) {
        if (!px_borrow(source->lenders, (px_loan){source->loan, offset, count}, text, error))
            return false;
    } else if (!px_read_at(source->descriptor, offset, count, text)) {
        return refuse_reading(source, error);
    }
    return text->length - start == count ||
           px_fail(error, "%s: cannot read: it ends sooner than it did", source->name);
}

static bool read_borrowed(px_source *source, px_text *text, size_t count, px_error *error)
{
    if (!px_source_peek(source, source->position, count, text, error))
        return false;
    source->ended = count > source->size - source->position;
    source->position = px_min(source->position + count, source->size);
    return true;
}

/* Takes all `count` bytes, so that what comes out does not depend on how a pipe hands it over. */
bool px_source_read_raw(px_source *source, px_text *text, size_t count, px_error *error)
{
    if (source->memory)
        count = px_min(count, source->size - source->position + 1); /* one more finds the end */
    char *room = px_text_room(text, count);
    if (!room)
        return px_fail_memory(error);
    if (source->lenders)
        return read_borrowed(source, text, count, error);
    size_t filled = 0;
    while (filled < count && !source->ended) {
        const ssize_t length = read_some(source, room + filled, count - filled);
        if (length > 0) {
            filled += (size_t)length;
            source->position += (size_t)length;
        } else if (length == 0) {
            source->ended = true;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = source->descriptor, .events = POLLIN}, 1, -1);
        } else if (errno != EINTR) {
            return refuse_reading(source, error);
        }
    }
    text->length += filled;
    return true;
}

static bool set_encoding(px_source *source, const char *encoding, px_error *error)
{
    source->encoding = encoding;
    if (strcmp(encoding, "UTF-8") == 0)
        return true;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return px_fail(error, "this system cannot read %s; save the file as UTF-8", encoding);
    source->converter = converter;
    return true;
}

static const signature *find_signature(px_span text, const signature *list, size_t count)
{
    for (const signature *entry = list; entry < list + count; entry++)
        if (text.length >= entry->start.length &&
            memcmp(text.bytes, entry->start.bytes, entry->start.length) == 0)
            return entry;
    return NULL;
}

bool px_has_signature(px_span text)
{
    return find_signature(text, foreign_formats, PX_LENGTH(foreign_formats)) ||
           find_signature(text, byte_order_marks, PX_LENGTH(byte_order_marks));
}

/* Looks at the start of the file, which is all that `text` holds. */
static bool recognise(px_source *source, px_text *text, px_error *error)
{
    const px_span head = px_text_span(text);
    const signature *found = find_signature(head, foreign_formats, PX_LENGTH(foreign_formats));
    if (found)
        return px_fail(error, "this is %s", found->meaning);

    found = find_signature(head, byte_order_marks, PX_LENGTH(byte_order_marks));
    if (found) {
        px_text_consume(text, found->start.length);
        return set_encoding(source, found->meaning, error);
    }
    /* Without a mark, UTF-16 shows by a zero in every other byte. */
    const char *b = head.bytes;
    if (head.length >= 4 && !b[0] == !b[2] && !b[1] == !b[3] && !b[0] != !b[1])
        return set_encoding(source, b[0] ? "UTF-16LE" : "UTF-16BE", error);
    return true;
}

/* How much of the text is UTF-8. The first character beyond ASCII settles the encoding. */
static size_t utf8_prefix(px_source *source, px_span text)
{
    for (size_t valid = 0;;) {
        uint32_t character;
        valid += px_ascii_prefix(px_span_after(text, valid));
        const size_t length = px_utf8_decode(px_span_after(text, valid), &character);
        if (length == 0)
            return valid;
        valid += length;
        source->encoding = "UTF-8";
    }
}

static bool convert(px_source *source, px_text *text, px_error *error)
{
    enum { MOST_GROWTH = 3 }; /* the euro sign, from one byte */
    char *from = source->undecoded.bytes;
    size_t left = source->undecoded.length, room = MOST_GROWTH * left;
    char *to = px_text_room(text, room);
    if (!to)
        return px_fail_memory(error);

    const bool whole = iconv(source->converter, &from, &left, &to, &room) != (size_t)-1;
    const bool cut_short = !whole && errno == EINVAL && !source->ended;
    text->length = (size_t)(to - text->bytes);
    px_text_consume(&source->undecoded, source->undecoded.length - left);
    return whole || cut_short ||
           px_fail(error,
                   "this is binary data, or text that is neither UTF-8 nor %s; save it as "
                   "UTF-8",
                   source->encoding);
}

/* Makes UTF-8 of the bytes from `start` on. On failure, the text ends where the fault is. */
static bool decode(px_source *source, px_text *text, size_t start, px_error *error)
{
    if (!source->converter)
        start += utf8_prefix(source, px_span_after(px_text_span(text), start));
    px_text_add(&source->undecoded, px_span_after(px_text_span(text), start));
    text->length = start;
    if (!px_text_check(&source->undecoded, error))
        return false;

    if (!source->converter) {
        const size_t left = source->undecoded.length;
        if (left == 0 || (left < PX_LONGEST_CHARACTER && !source->ended))
            return true;
        if (source->encoding)
            return px_fail(error, "this is not UTF-8, though the text above it is; save the "
                                  "file again as UTF-8");
        if (!set_encoding(source, "Windows-1252", error))
            return false;
    }
    return convert(source, text, error);
}

static px_fetched fetch(px_source *source, px_text *text, size_t count)
{
    if (source->descriptor < 0 || source->position >= source->size)
        return (px_fetched){0};
    const px_fetched fetched =
        px_fetch(source->descriptor, px_min(count, source->size - source->position), text);
    source->position += fetched.length;
    return fetched;
}

bool px_source_read(px_source *source, px_text *text, size_t line, size_t count, px_error *error)
{
    size_t start = text->length;
    const bool first = source->position == 0, is_mid_character = source->undecoded.length > 0;
    px_text_add(text, px_text_span(&source->undecoded));
    source->undecoded.length = 0;
    const px_fetched fetched = fetch(source, text, count);
    if (!px_source_read_raw(source, text, count - fetched.length, error))
        return false;
    if (first && !recognise(source, text, error))
        return px_fail_within(error, "%s: ", source->name);

    if (fetched.is_plain && !is_mid_character && !source->converter) {
        source->has_quotes |= fetched.has_quotes;
        start += fetched.length;
    }
    bool ok = decode(source, text, start, error);
    source->has_quotes =
        source->has_quotes || memchr(text->bytes + start, '"', text->length - start);
    const char *zero = memchr(text->bytes + start, '\0', text->length - start);
    if (zero) {
        text->length = (size_t)(zero - text->bytes);
        ok = px_fail(error, "a zero byte; this is binary data, not text");
    }
    return ok || px_fail_within(error, "%s:%zu: ", source->name,
                                line + px_count_lines(px_text_span(text)));
}

px_charset px_charset_shown(px_span text, size_t count)
{
    const size_t ascii = px_ascii_prefix((px_span){text.bytes, count});
    uint32_t character;
    if (ascii == count)
        return PX_ASCII;
    return px_utf8_decode(px_span_after(text, ascii), &character) ? PX_UTF_8 : PX_WINDOWS_1252;
}

px_code_unit px_source_unit(const px_source *source)
{
    const char *encoding = source->encoding ? source->encoding : "";
    const size_t size = strstr(encoding, "UTF-32") ? 4 : strstr(encoding, "UTF-16") ? 2 : 1;
    return (px_code_unit){size, strstr(encoding, "BE") ? size - 1 : 0};
}

size_t px_source_offset_of(const px_source *source, px_span latest)
{
    const size_t unit = px_source_unit(source).size,
                 end = source->position - source->undecoded.length;
    if (!source->converter)
        return end - latest.length;
    size_t units = 0;
    for (size_t i = 0; i < latest.length; i++) {
        const uint8_t byte = (uint8_t)latest.bytes[i];
        const bool starts_character = (byte & 0xc0) != 0x80, takes_pair = unit == 2 && byte >= 0xf0;
        units += starts_character + takes_pair;
    }
    return end - units * unit;
}

bool px_source_seek(px_source *source, size_t offset, px_charset charset, px_error *error)
{
    if (!source->lenders && lseek(source->descriptor, (off_t)offset, SEEK_SET) < 0)
        return refuse_reading(source, error);
    source->position = offset;
    source->ended = false;
    source->undecoded.length = 0;
    return source->encoding || charset == PX_ASCII ||
           set_encoding(source, charset == PX_UTF_8 ? "UTF-8" : "Windows-1252", error);
}

void px_source_free(px_source *source)
{
    if (source->name && source->descriptor >= 0)
        close(source->descriptor);
    if (source->converter)
        iconv_close(source->converter);
    px_text_free(&source->undecoded);
    *source = (px_source){0};
}
