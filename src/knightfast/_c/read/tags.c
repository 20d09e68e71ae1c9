#include "tags.h"

static bool is_blank(char c) { return c == ' ' || c == '\t'; }

static const char *after_blanks(const char *at, const char *end) {
    while (at < end && is_blank(*at)) at++;
    return at;
}

static const char *after_lines(const char *at, const char *end) {
    while (at < end && (is_blank(*at) || kf_ends_line(*at))) at++;
    return at;
}

static kf_text trimmed(kf_text text) {
    text.from = after_blanks(text.from, text.upto);
    while (text.from < text.upto && is_blank(text.upto[-1])) text.upto--;
    return text;
}

static bool is_in_name(char c) {
    return (unsigned char)c > ' ' && c != '"' && c != '[' && c != ']' && c != '%';
}

/* Whether [Name "value"] stands here. */
static bool is_whole_tag(const char *at, const char *end) {
    const char *const name = ++at;
    while (at < end && is_in_name(*at)) at++;
    if (at == name || end - at < 4 || memcmp(at, " \"", 2)) return false;
    for (at += 2; at < end && *at != '"' && !kf_ends_line(*at);) at++;
    return end - at > 1 && !memcmp(at, "\"]", 2);
}

/* Looks on one line for the quote and the bracket that close a value. A quote without the bracket
 * is part of the value. Returns the end of the line if they are not there, and else NULL. */
static const char *close_on_line(const char *at, const char *end, kf_tag *tag) {
    for (; at < end && !kf_ends_line(*at); at++) {
        if (*at == '\\' && at + 1 < end && !kf_ends_line(at[1])) {
            at++;
        } else if (*at == '[' && is_whole_tag(at, end)) {
            break; /* this one was cut off, and another follows */
        } else if (*at == '"') {
            const char *const bracket = after_lines(at + 1, end);
            tag->is_cut |= bracket == end;
            if (bracket == end || *bracket != ']') continue;
            tag->value.upto = at;
            tag->upto = bracket + 1;
            return NULL;
        }
    }
    return at;
}

/* Whether a value that has been wrapped is closed on a later line. */
static bool close_later(const char *at, const char *end, kf_tag *tag) {
    while (at) {
        at += at < end && *at == '\r';
        at += at < end && *at == '\n';
        const char *const line = at;
        while (at < end && !kf_ends_line(*at) && *at != '[' && *at != ']') at++;
        tag->is_cut |= at == end;
        if (at == end || at == line || *at == '[') return false;
        if (*at == ']') return !close_on_line(line, at + 1, tag);
    }
    return false;
}

static void read_quoted(const char *at, const char *end, kf_tag *tag) {
    tag->value.from = at;
    const char *const line_end = close_on_line(at, end, tag);
    if (!line_end) return;

    /* The bracket or the quote is missing, or a backslash hides the quote. */
    const char *bracket = line_end;
    while (bracket > at && bracket[-1] != ']') bracket--;
    const char *last = trimmed((kf_text){at, bracket > at ? bracket - 1 : line_end}).upto;
    const bool has_quote = last > at && last[-1] == '"';
    tag->is_cut |= line_end == end;
    if (bracket == at && !has_quote && close_later(line_end, end, tag)) return;
    tag->value.upto = last - has_quote;
    tag->upto = bracket > at ? bracket : line_end;
}

/* Drops single quotes, or the curly ones of a word processor. */
static kf_text unquoted(kf_text text) {
    const ptrdiff_t length = text.upto - text.from;
    if (length >= 6 && !memcmp(text.from, "\xe2\x80", 2) && !memcmp(text.upto - 3, "\xe2\x80", 2))
        return (kf_text){text.from + 3, text.upto - 3};
    if (length >= 2 && memchr("'\x93", *text.from, 2) && memchr("'\x94", text.upto[-1], 2))
        return (kf_text){text.from + 1, text.upto - 1};
    return text;
}

static bool read_bare(const char *at, const char *end, kf_tag *tag) {
    kf_text value = {at, at};
    for (const char *in = tag->name.from; in < tag->name.upto; in++) /* [e4, e5] is no tag */
        if (kf_lower(*in) < 'a' || kf_lower(*in) > 'z') return false;
    while (at < end && !kf_ends_line(*at) && *at != '[' && *at != ']') at++;
    tag->is_cut = at == end;
    if (at == end || *at != ']') return false;
    value.upto = at;
    tag->upto = at + 1;

    const char *const quote = memchr(value.from, '"', (size_t)(at - value.from));
    value = trimmed(value);
    if (quote && value.upto[-1] == '"' && quote + 1 < value.upto) { /* a name of several words */
        tag->name = trimmed((kf_text){tag->name.from, quote});
        value = (kf_text){quote + 1, value.upto - 1};
    }
    tag->value = unquoted(value);
    return true;
}

bool kf_read_tag(const char *at, const char *end, kf_tag *tag) {
    if (kf_read_plain_tag(at, end, tag)) return true;
    tag->name.from = at = after_lines(at + 1, end);
    while (at < end && is_in_name(*at)) at++;
    tag->name.upto = at;
    at = after_lines(at, end);
    tag->is_cut = at == end;
    if (at == end || tag->name.from == tag->name.upto) return false;
    tag->is_quoted = *at == '"';
    if (!tag->is_quoted) return read_bare(after_blanks(tag->name.upto, end), end, tag);
    read_quoted(at + 1, end, tag);
    return true;
}
