/* Invariant: what is appended is valid UTF-8 and cannot end a string, whatever the text holds. */
#include "json.h"

#include <stdint.h>

/* The length of the character beyond ASCII that starts here, or 0 if it is not well formed. */
static size_t character_length(const unsigned char *text, size_t available)
{
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    size_t length = text[0] >= 0xf0 ? 4 : text[0] >= 0xe0 ? 3 : 2;
    uint32_t code = text[0] & (0xffU >> length);

    if (text[0] < 0xc0 || length > available)
        return 0;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3fU);
    }
    return code < least[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff) ? 0
                                                                                         : length;
}

void json_escape(struct bytes *json, const char *text, size_t length)
{
    for (size_t at = 0; at < length;) {
        const unsigned char *next = (const unsigned char *)text + at;
        size_t step = *next < 0x80 ? 1 : character_length(next, length - at);

        if (step == 0)
            bytes_format(json, "\\ufffd");
        else if (*next < ' ' || *next == '"' || *next == '\\')
            bytes_format(json, "\\u%04x", *next);
        else
            bytes_append(json, text + at, step);
        at += step ? step : 1;
    }
}
