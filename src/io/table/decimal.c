/* Within some 27 decades of 1, a power of five times a mantissa fits 128 bits, so integers convert exactly
 * and many times faster than the C library does. That takes the rest. */
#include "io/table/decimal.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef unsigned __int128 wide;

enum {
    MAX_FIVES = 27,    /* whose product fits 63 bits */
    MAX_DIGITS = 19,   /* that fit 64 bits */
    MAX_LENGTH = 800,  /* of a number that is read */
    EXACT_DIGITS = 17, /* tell any two doubles apart */
    MANTISSA_BITS = 53,
};

static uint64_t power_of_five(int exponent)
{
    static const uint32_t small[] = {1, 5, 25, 125, 625, 3125, 15625, 78125};
    static const uint64_t large[] = {1, 390625, UINT64_C(152587890625), UINT64_C(59604644775390625)};
    return large[exponent / 8] * small[exponent % 8];
}

static double power_of_two(int exponent)
{
    const uint64_t bits = (uint64_t)(1023 + exponent) << 52;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* digits x 10^exponent. The quotient has bits to spare, and its lowest records a remainder. */
static double scale_exactly(uint64_t digits, int exponent)
{
    if (exponent >= 0)
        return (double)((wide)digits * power_of_five(exponent)) * power_of_two(exponent);
    const uint64_t divisor = power_of_five(-exponent);
    const int shift = __builtin_clzll(digits) + 62 - __builtin_clzll(divisor);
    const wide dividend = (wide)digits << shift;
    const uint64_t quotient = (uint64_t)(dividend / divisor);
    return (double)(int64_t)(quotient | ((wide)quotient * divisor != dividend)) *
           power_of_two(exponent - shift);
}

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

/* Without its decimal mark, the text means the same in every locale. */
static double scale_slowly(const char *text, const char *end, int exponent)
{
    char plain[MAX_LENGTH + TF_DECIMAL_BYTES], *to = plain;
    for (; text < end; text++)
        if (is_digit(*text))
            *to++ = *text;
    snprintf(to, TF_DECIMAL_BYTES, "e%d", exponent);
    return strtod(plain, nullptr);
}

static bool parse_exponent(const char *text, const char *end, int *exponent)
{
    if ((*text | ' ') != 'e' && (*text | ' ') != 'd')
        return false;
    text++;
    const bool negative = text < end && *text == '-';
    text += text < end && (negative || *text == '+');
    int size = 0;
    const char *first = text;
    for (; text < end && is_digit(*text); text++)
        size = size < 100000 ? 10 * size + *text - '0' : size;
    *exponent += negative ? -size : size;
    return text > first && text == end;
}

static bool parse_name(const char *text, size_t length, double *value)
{
    *value = length == 3 && strncasecmp(text, "nan", 3) == 0 ? NAN : INFINITY;
    return isnan(*value) || ((length == 3 || length == 8) && strncasecmp(text, "infinity", length) == 0);
}

static bool parse_unsigned(const char *text, const char *end, double *value, char *mark)
{
    uint64_t digits = 0;
    int significant = 0;
    const char *at = text, *marked = nullptr;
    for (; at < end; at++) {
        if (is_digit(*at)) {
            significant += significant || *at != '0';
            digits = 10 * digits + (uint64_t)(*at - '0');
        } else if (!marked && (*at == '.' || *at == ',')) {
            marked = at;
        } else {
            break;
        }
    }
    *mark = marked ? *marked : '\0';
    if (at - text == (marked != nullptr))
        return parse_name(text, (size_t)(end - text), value);
    int exponent = marked ? (int)(marked + 1 - at) : 0;
    if (at < end && !parse_exponent(at, end, &exponent))
        return false;
    const bool near = significant <= MAX_DIGITS && abs(exponent) <= MAX_FIVES;
    *value = !significant ? 0 : near ? scale_exactly(digits, exponent) : scale_slowly(text, at, exponent);
    return true;
}

bool tf_decimal_parse(const char *text, const char *end, double *value, char *mark)
{
    if (text == end || end - text > MAX_LENGTH)
        return false;
    const bool negative = *text == '-';
    if (!parse_unsigned(text + (negative || *text == '+'), end, value, mark))
        return false;
    *value = negative ? -*value : *value;
    return true;
}

typedef struct {
    uint64_t digits;
    int exponent;
} decimal;

/* Takes 17 or 18 digits, and drops as many of the last as leave the number within half a step of the double.
 */
static bool round_exactly(double value, decimal *result)
{
    int binary;
    const uint64_t mantissa = (uint64_t)(frexp(value, &binary) * 0x1p53);
    const int tens = EXACT_DIGITS - 1 - (int)floor((binary - 1) * (M_LN2 / M_LN10));
    const int shift = MANTISSA_BITS - binary - tens;
    if (tens < 0 || tens > MAX_FIVES || shift < 1)
        return false;
    const uint64_t step = power_of_five(tens);
    const wide exact = (wide)mantissa * step;
    const uint64_t whole = (uint64_t)(exact >> shift);
    const uint64_t reach = mantissa & (mantissa - 1) ? step / 2 : step / 4;
    const uint64_t shorter[] = {(whole + 500) / 1000 * 1000, (whole + 50) / 100 * 100, (whole + 5) / 10 * 10};
    *result = (decimal){whole + (uint64_t)(exact >> (shift - 1) & 1), -tens};
    for (int i = 2; i >= 0; i--) {
        const wide near = (wide)shorter[i] << shift;
        if ((near > exact ? near - exact : exact - near) <= reach)
            result->digits = shorter[i];
    }
    return true;
}

static decimal round_slowly(double value)
{
    for (int length = EXACT_DIGITS - 2;; length++) {
        char text[TF_DECIMAL_BYTES];
        snprintf(text, sizeof text, "%.*e", length - 1, value);
        const char *end = strchr(text, 'e');
        decimal result = {0, (int)strtol(end + 1, nullptr, 10) - (length - 1)};
        for (const char *at = text; at < end; at++)
            result.digits = is_digit(*at) ? 10 * result.digits + (uint64_t)(*at - '0') : result.digits;
        if (length == EXACT_DIGITS || strtod(text, nullptr) == value)
            return result;
    }
}

/* Positional from 0.0001 to 1e16, as Python writes. */
static char *lay_out(char *text, decimal number)
{
    for (; number.digits % 10 == 0; number.exponent++)
        number.digits /= 10;
    char letters[MAX_DIGITS], *first = letters + MAX_DIGITS;
    for (; number.digits; number.digits /= 10)
        *--first = (char)('0' + number.digits % 10);
    const int length = (int)(letters + MAX_DIGITS - first), magnitude = length + number.exponent - 1;
    const bool scientific = magnitude < -4 || magnitude >= 16;
    const int before = scientific ? 1 : magnitude + 1;
    if (before <= 0)
        return mempcpy(mempcpy(text, "0.000", 2 - before), first, length);
    if (before >= length) {
        text = mempcpy(mempcpy(text, first, length), "0000000000000000", before - length);
    } else {
        text = mempcpy(text, first, before);
        *text++ = '.';
        text = mempcpy(text, first + before, length - before);
    }
    if (!scientific)
        return text;
    const int size = abs(magnitude);
    text = stpcpy(text, magnitude < 0 ? "e-" : "e+");
    for (int unit = size < 100 ? 10 : 100; unit; unit /= 10)
        *text++ = (char)('0' + size / unit % 10);
    return text;
}

char *tf_decimal_format(char *text, double value)
{
    if (isnan(value))
        return stpcpy(text, "nan");
    if (signbit(value))
        *text++ = '-';
    value = fabs(value);
    if (value == 0 || isinf(value))
        return stpcpy(text, value == 0 ? "0" : "inf");
    decimal number;
    return lay_out(text, round_exactly(value, &number) ? number : round_slowly(value));
}
