/* Decimal numbers in and out, exactly, and whatever locale the program has set. */
#ifndef TF_DECIMAL_H
#define TF_DECIMAL_H

enum {
    TF_DECIMAL_BYTES = 32, /* more than any number takes */
};

/* Whether all of the text is a number, NaN or infinity. Its decimal mark may be a point or a comma, and its
 * exponent may follow Fortran's D. `mark` gets that mark, or 0. */
bool tf_decimal_parse(const char *text, const char *end, double *value, char *mark);

/* Writes few digits that read back as the same double, and returns their end. */
char *tf_decimal_format(char *text, double value);

#endif
