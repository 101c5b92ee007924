/* Tables hold UTF-8, and NumPy's texts whole characters. */
#ifndef TF_UTF8_H
#define TF_UTF8_H

#include <stdint.h>

/* Moves past a character of UTF-8. A byte that starts none is taken for Latin-1. */
static inline uint32_t tf_utf8_take(const char **text)
{
    const uint8_t *bytes = (const uint8_t *)(*text)++;
    const int more = bytes[0] > 0xf4 ? 0 : (bytes[0] >= 0xc2) + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    uint32_t code = more ? bytes[0] & (0x3fu >> more) : bytes[0];
    for (int i = 1; i <= more; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return bytes[0];
        code = code << 6 | (bytes[i] & 0x3f);
    }
    *text += more;
    return code;
}

/* Returns the end of what it wrote. */
static inline char *tf_utf8_write(char *to, uint32_t code)
{
    const int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *to++ = (char)(more ? 0xff80u >> more | code >> 6 * more : code);
    for (int i = more - 1; i >= 0; i--)
        *to++ = (char)(0x80 | (code >> 6 * i & 0x3f));
    return to;
}

#endif
