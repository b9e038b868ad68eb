#include "serve/gate/address.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <errno.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <stdio.h>
#include <unistd.h>

static bool is_host(px_span host, bool bracketed)
{
    for (size_t i = 0; i < host.length; i++) {
        const unsigned char c = (unsigned char)host.bytes[i];
        if (!isalnum(c) && c != '.' && c != '-' && c != '_' && !(bracketed && c == ':'))
            return false;
    }
    return host.length > 0 && host.length < PX_HOST_SIZE;
}

static bool parse_port(px_span digits, int *port)
{
    *port = 0;
    for (size_t i = 0; i < digits.length; i++) {
        if (!px_is_digit(digits.bytes[i]))
            return false;
        *port = 10 * *port + (digits.bytes[i] - '0');
        if (*port > UINT16_MAX)
            return false;
    }
    return digits.length > 0;
}

bool px_parse_address(px_span text, px_address *address)
{
    const bool bracketed = px_span_starts(text, "[");
    text = px_span_after(text, bracketed);
    const char *end = memchr(text.bytes, bracketed ? ']' : ':', text.length);
    const px_span host = {text.bytes, end ? (size_t)(end - text.bytes) : text.length};
    if ((bracketed && !end) || !is_host(host, bracketed))
        return false;
    *address = (px_address){.port = PX_NO_PORT};
    memcpy(address->host, host.bytes, host.length);
    const px_span rest = px_span_after(text, host.length + bracketed);
    return rest.length == 0 ||
           (rest.bytes[0] == ':' && parse_port(px_span_after(rest, 1), &address->port));
}

px_authority px_authority_of(const px_address *address)
{
    px_authority authority;
    snprintf(authority.text, sizeof authority.text,
             strchr(address->host, ':') ? "[%s]:%u" : "%s:%u", address->host,
             (uint16_t)address->port);
    return authority;
}

typedef union {
    struct sockaddr any;
    struct sockaddr_in four;
    struct sockaddr_in6 six;
} endpoint;

static endpoint endpoint_of(const struct sockaddr *address)
{
    endpoint copy;
    memset(&copy, 0, sizeof copy);
    memcpy(&copy, address, address->sa_family == AF_INET ? sizeof copy.four : sizeof copy.six);
    return copy;
}

static bool is_four(const endpoint *place)
{
    return place->any.sa_family == AF_INET;
}

static in_port_t *port_of(endpoint *place)
{
    return is_four(place) ? &place->four.sin_port : &place->six.sin6_port;
}

static bool is_loopback(const endpoint *place)
{
    return is_four(place) ? ntohl(place->four.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET
                          : IN6_IS_ADDR_LOOPBACK(&place->six.sin6_addr);
}

static bool is_wildcard(const endpoint *place)
{
    return is_four(place) ? place->four.sin_addr.s_addr == htonl(INADDR_ANY)
                          : IN6_IS_ADDR_UNSPECIFIED(&place->six.sin6_addr);
}

/* Tells the office's network from a container's bridge. */
static bool has_default_route(const char *interface)
{
    FILE *routes = fopen("/proc/net/route", "re");
    if (!routes)
        return false;
    char line[256], start[IF_NAMESIZE + sizeof "\t00000000\t"];
    snprintf(start, sizeof start, "%s\t00000000\t", interface);
    bool found = false;
    while (!found && fgets(line, sizeof line, routes))
        found = px_span_starts(px_span_of(line), start);
    fclose(routes);
    return found;
}

/* How likely others are to reach a wildcard's socket at this address; 0 if they cannot. */
static int promise_of(const struct ifaddrs *interface, const endpoint *wildcard)
{
    const int family = interface->ifa_addr ? interface->ifa_addr->sa_family : AF_UNSPEC;
    if ((family != AF_INET && family != wildcard->any.sa_family) ||
        !(interface->ifa_flags & IFF_RUNNING))
        return 0;
    const endpoint place = endpoint_of(interface->ifa_addr);
    if (is_loopback(&place) || (!is_four(&place) && IN6_IS_ADDR_LINKLOCAL(&place.six.sin6_addr)))
        return 0;
    return 1 + is_four(&place) + 2 * has_default_route(interface->ifa_name);
}

static void name_this_machine(const endpoint *wildcard, char host[PX_HOST_SIZE])
{
    snprintf(host, PX_HOST_SIZE, "127.0.0.1");
    struct ifaddrs *interfaces;
    if (getifaddrs(&interfaces) != 0)
        return;
    int best = 0;
    for (const struct ifaddrs *each = interfaces; each; each = each->ifa_next) {
        const int promise = promise_of(each, wildcard);
        if (promise > best) {
            const endpoint place = endpoint_of(each->ifa_addr);
            inet_ntop(place.any.sa_family,
                      is_four(&place) ? (const void *)&place.four.sin_addr : &place.six.sin6_addr,
                      host, PX_HOST_SIZE);
            best = promise;
        }
    }
    freeifaddrs(interfaces);
}

/* Returns 0 or an errno. */
static int add_listener(px_listeners *listeners, endpoint place)
{
    const int on = 1, off = 0,
              listener = socket(place.any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener < 0)
        return errno;
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    if (!is_four(&place)) /* so that [::] means the same everywhere */
        setsockopt(listener, IPPROTO_IPV6, IPV6_V6ONLY, &off, sizeof off);

    socklen_t size = is_four(&place) ? sizeof place.four : sizeof place.six;
    *port_of(&place) = htons((uint16_t)listeners->address.port);
    if (bind(listener, &place.any, size) != 0 || listen(listener, SOMAXCONN) != 0 ||
        getsockname(listener, &place.any, &size) != 0) {
        const int cause = errno;
        close(listener);
        return cause;
    }
    listeners->sockets[listeners->count++] = listener;
    listeners->address.port = ntohs(*port_of(&place));
    listeners->local &= is_loopback(&place);
    if (is_wildcard(&place))
        name_this_machine(&place, listeners->address.host);
    return 0;
}

static bool is_repeated(const struct addrinfo *first, const struct addrinfo *entry)
{
    for (; first != entry; first = first->ai_next)
        if (first->ai_addrlen == entry->ai_addrlen &&
            memcmp(first->ai_addr, entry->ai_addr, entry->ai_addrlen) == 0)
            return true;
    return false;
}

/* A client tries each address of a name, and must not bring its secret to another program. */
static int add_listeners(px_listeners *listeners, const struct addrinfo *first)
{
    int cause = EADDRNOTAVAIL;
    for (const struct addrinfo *entry = first; entry && listeners->count < PX_MOST_LISTENERS;
         entry = entry->ai_next) {
        if (is_repeated(first, entry))
            continue;
        cause = add_listener(listeners, endpoint_of(entry->ai_addr));
        if (cause != 0 && cause != EADDRNOTAVAIL && cause != EAFNOSUPPORT)
            return cause;
    }
    return listeners->count > 0 ? 0 : cause;
}

static const char *explain(int cause)
{
    switch (cause) {
    case EADDRINUSE: return "the port is in use; choose another, or port 0 for any that is free";
    case EADDRNOTAVAIL: return "this machine has no such address";
    case EACCES: return "the port is reserved; choose one above 1023";
    default: return strerror(cause);
    }
}

bool px_listen(const char *text, px_listeners *listeners, px_error *error)
{
    *listeners = (px_listeners){.local = true};
    if (!px_parse_address(px_span_of(text), &listeners->address) ||
        listeners->address.port == PX_NO_PORT)
        return px_fail_usage(error,
                             "cannot listen on '%s': expected HOST:PORT, such as 127.0.0.1:8090 or "
                             "[::1]:8090, with a port up to 65535",
                             px_excerpt_of(px_span_of(text)).text);
    struct addrinfo *found;
    const int code = getaddrinfo(listeners->address.host, NULL,
                                 &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (code != 0)
        return px_fail(error, "cannot listen on %s: %s", text, gai_strerror(code));
    const int cause = add_listeners(listeners, found);
    freeaddrinfo(found);
    return cause == 0 || px_fail(error, "cannot listen on %s: %s", text, explain(cause));
}

void px_listeners_free(px_listeners *listeners)
{
    while (listeners->count > 0)
        close(listeners->sockets[--listeners->count]);
}
