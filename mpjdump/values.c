/* Turns elements into text. Invariant: it prints only visible ASCII, spaces and line ends,
 * whatever the elements hold, and no two values of a type print alike. */
#include "values.h"

#include <mpjbuf_ext.h>

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SHOWN_ELEMENTS = 32,
    SHOWN_BLOB_BYTES = 64,
    NUMBERS_IN_A_LINE = 8
};

union element {
    uint8_t byte;
    bool boolean;
    int8_t int8;
    int16_t int16;
    int32_t int32;
    int64_t int64;
    uint16_t uint16;
    uint32_t uint32;
    uint64_t uint64;
    float floats[2];
    double doubles[2];
    uint32_t float_bits[2];
    uint64_t double_bits[2];
};

static size_t shown_of(size_t count, size_t limit, bool all)
{
    return all || count < limit ? count : limit;
}

/* The usual NaN has only the top bit of its fraction set. Any other shows the fraction. */
static void print_nan_fraction(uint64_t bits, int mantissa_digits)
{
    uint64_t usual = UINT64_C(1) << (mantissa_digits - 2);
    uint64_t fraction = bits & (2 * usual - 1);

    if (fraction != usual)
        printf("(0x%" PRIx64 ")", fraction);
}

/* Adds digits until the text reads back as the same number. Part 1 is the imaginary one. */
static void print_real(const union element *element, int part, bool single)
{
    double value = single ? element->floats[part] : element->doubles[part];
    char text[32];

    for (int digits = single ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, part ? "%+.*g" : "%.*g", digits, value);
        if ((single ? strtof(text, NULL) : strtod(text, NULL)) == value)
            break;
    }
    fputs(text, stdout);
    if (isnan(value))
        print_nan_fraction(single ? element->float_bits[part] : element->double_bits[part],
                           single ? FLT_MANT_DIG : DBL_MANT_DIG);
}

static void print_complex(const union element *element, bool single)
{
    print_real(element, 0, single);
    print_real(element, 1, single);
    putchar('i');
}

static void print_element(const union element *element, mpjbuf_type_t type)
{
    if (type == MPJBUF_BOOL)
        fputs(element->boolean ? "true" : "false", stdout);
    else if (type == MPJBUF_INT8)
        printf("%" PRId8, element->int8);
    else if (type == MPJBUF_INT16)
        printf("%" PRId16, element->int16);
    else if (type == MPJBUF_INT32)
        printf("%" PRId32, element->int32);
    else if (type == MPJBUF_INT64)
        printf("%" PRId64, element->int64);
    else if (type == MPJBUF_UINT16)
        printf("%" PRIu16, element->uint16);
    else if (type == MPJBUF_UINT32)
        printf("%" PRIu32, element->uint32);
    else if (type == MPJBUF_UINT64)
        printf("%" PRIu64, element->uint64);
    else if (type == MPJBUF_FLOAT || type == MPJBUF_DOUBLE)
        print_real(element, 0, type == MPJBUF_FLOAT);
    else if (type == MPJBUF_FLOAT_COMPLEX || type == MPJBUF_DOUBLE_COMPLEX)
        print_complex(element, type == MPJBUF_FLOAT_COMPLEX);
    else
        printf("%02x", element->byte);
}

static int print_numbers(mpjbuf_t *buf, mpjbuf_type_t type, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        union element element;
        int error = mpjbuf_read_as(buf, &element, 1, type);

        if (error)
            return error;
        fputs(i % NUMBERS_IN_A_LINE ? " " : "  ", stdout);
        print_element(&element, type);
        if ((i + 1) % NUMBERS_IN_A_LINE == 0 || i + 1 == count)
            putchar('\n');
    }
    return MPJ_OK;
}

static void print_quoted(const unsigned char *bytes, size_t size, bool all)
{
    size_t shown = shown_of(size, SHOWN_BLOB_BYTES, all);

    putchar('"');
    for (size_t i = 0; i < shown; i++) {
        if (bytes[i] == '"' || bytes[i] == '\\')
            printf("\\%c", bytes[i]);
        else if (bytes[i] < ' ' || bytes[i] > '~')
            printf("\\x%02x", bytes[i]);
        else
            putchar(bytes[i]);
    }
    putchar('"');
    if (shown < size)
        printf(" ... %zu more", size - shown);
    putchar('\n');
}

static int print_blob(mpjbuf_t *buf, bool all)
{
    const char *string;
    const void *bytes;
    size_t size;

    if (mpjbuf_view_string(buf, &string) == MPJ_OK) {
        fputs("  string ", stdout);
        print_quoted((const unsigned char *)string, strlen(string), all);
        return MPJ_OK;
    }

    int error = mpjbuf_view_blob(buf, &bytes, &size);
    if (error)
        return error;
    printf("  %zu byte%s ", size, size == 1 ? "" : "s");
    print_quoted(bytes, size, all);
    return MPJ_OK;
}

static int print_blobs(mpjbuf_t *buf, size_t count, bool all)
{
    int error = MPJ_OK;

    for (size_t i = 0; i < count && !error; i++)
        error = print_blob(buf, all);
    return error;
}

int values_print(mpjbuf_t *buf, mpjbuf_type_t type, bool all)
{
    size_t count;
    int error = mpjbuf_get_section_header(buf, type, &count);

    if (error)
        return error;

    size_t shown = shown_of(count, SHOWN_ELEMENTS, all);
    error = type == MPJBUF_BLOB ? print_blobs(buf, shown, all) : print_numbers(buf, type, shown);
    if (!error && shown < count)
        printf("  ... %zu more; --all lists them\n", count - shown);
    return error;
}
