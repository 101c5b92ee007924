/* Decoding a page, whose strips or tiles (here, chunks) hold either all samples or one. */
#include "io/tiff_page.h"

#include <string.h>

#include <tufa/grid.h>

typedef struct {
    const tf_tiff *tiff;
    const tf_page_format *format;
    tufa_volume *volume;
    int32_t z;
    int first_component;

    bool tiled;
    uint32_t width, height; /* of a chunk */
    int samples;            /* in each of its pixels */
    int64_t row_bytes;
    uint8_t *buffer; /* NULL where chunks are laid out as the volume is, and decoded into it */
} page_reader;

static uint16_t short_tag(const tf_tiff *tiff, uint32_t tag)
{
    uint16_t value = 0;
    TIFFGetFieldDefaulted(tiff->handle, tag, &value);
    return value;
}

static uint32_t long_tag(const tf_tiff *tiff, uint32_t tag)
{
    uint32_t value = 0;
    TIFFGetFieldDefaulted(tiff->handle, tag, &value);
    return value;
}

static tufa_type sample_type(int kind, int bits)
{
    const tufa_type none = TUFA_TYPE_COUNT;
    switch (kind) {
    case SAMPLEFORMAT_IEEEFP: return bits == 32 ? TUFA_F32 : bits == 64 ? TUFA_F64 : none;
    case SAMPLEFORMAT_INT:
        return bits == 8    ? TUFA_I8
               : bits == 16 ? TUFA_I16
               : bits == 32 ? TUFA_I32
               : bits == 64 ? TUFA_I64
                            : none;
    case SAMPLEFORMAT_UINT:
    case SAMPLEFORMAT_VOID:
        return bits <= 8    ? TUFA_U8
               : bits <= 16 ? TUFA_U16
               : bits == 32 ? TUFA_U32
               : bits == 64 ? TUFA_U64
                            : none;
    default: return none;
    }
}

tufa_status tf_tiff_describe_page(const tf_tiff *tiff, tf_page_format *format)
{
    const uint32_t width = long_tag(tiff, TIFFTAG_IMAGEWIDTH), height = long_tag(tiff, TIFFTAG_IMAGELENGTH);
    if (width < 1 || height < 1 || width > TUFA_MAX_COORDINATE || height > TUFA_MAX_COORDINATE)
        return TF_REFUSE(tiff->input, "a page of %u x %u pixels; the limits are 1 and %d an edge", width,
                         height, TUFA_MAX_COORDINATE);
    if (short_tag(tiff, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR || long_tag(tiff, TIFFTAG_IMAGEDEPTH) > 1)
        return TF_REFUSE(tiff->input,
                         "YCbCr pages and pages with depth are not read; save it as a grey stack");
    const int bits = short_tag(tiff, TIFFTAG_BITSPERSAMPLE);
    *format = (tf_page_format){(int32_t)width, (int32_t)height, short_tag(tiff, TIFFTAG_SAMPLESPERPIXEL),
                               bits, sample_type(short_tag(tiff, TIFFTAG_SAMPLEFORMAT), bits)};
    if (format->type == TUFA_TYPE_COUNT)
        return TF_REFUSE(tiff->input, "its %d-bit samples are of a kind that is not read", bits);
    return TUFA_OK;
}

bool tf_tiff_page_is_plain(const tf_tiff *tiff)
{
    return short_tag(tiff, TIFFTAG_COMPRESSION) == COMPRESSION_NONE;
}

/* Samples that do not fill their type are packed from the high bit of each byte down. */
static void copy_sample(const tf_page_format *format, const uint8_t *row, int64_t index, char *to)
{
    const int size = tufa_type_size(format->type);
    if (format->bits == 8 * size) {
        memcpy(to, row + index * size, size);
        return;
    }
    unsigned value = 0;
    for (int64_t bit = index * format->bits; bit < (index + 1) * format->bits; bit++)
        value = value << 1 | (row[bit >> 3] >> (7 - (bit & 7)) & 1);
    tufa_value_store(to, format->type, value);
}

static void scatter_chunk(const page_reader *reader, int64_t x0, int64_t y0, int64_t rows, int component)
{
    const int64_t columns = TF_MIN(reader->width, reader->format->width - x0);
    const int size = tufa_type_size(reader->format->type);
    for (int64_t y = 0; y < rows; y++)
        for (int sample = 0; sample < reader->samples; sample++) {
            const uint8_t *from = reader->buffer + y * reader->row_bytes;
            char *to = tf_volume_row(reader->volume, y0 + y, reader->z, component + sample) + x0 * size;
            for (int64_t x = 0; x < columns; x++)
                copy_sample(reader->format, from, x * reader->samples + sample, to + x * size);
        }
}

static tufa_status read_chunk(const page_reader *reader, int64_t x, int64_t y, int sample)
{
    TIFF *handle = reader->tiff->handle;
    const int component = reader->first_component + sample;
    const int64_t rows = TF_MIN(reader->height, reader->format->height - y);
    const tmsize_t bytes = (reader->tiled ? reader->height : rows) * reader->row_bytes;
    void *to =
        reader->buffer ? (void *)reader->buffer : tf_volume_row(reader->volume, y, reader->z, component);

    const uint32_t chunk =
        reader->tiled ? TIFFComputeTile(handle, x, y, 0, sample) : TIFFComputeStrip(handle, y, sample);
    if (TIFFGetStrileOffset(handle, chunk) == 0)
        return TF_REFUSE(reader->tiff->input, "a part of a page is missing");
    if ((reader->tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(handle, chunk, to, bytes) != bytes)
        return tf_tiff_refuse(reader->tiff);
    if (reader->buffer)
        scatter_chunk(reader, x, y, rows, component);
    return TUFA_OK;
}

static tufa_status read_chunks(const page_reader *reader)
{
    for (int sample = 0; sample < reader->format->samples; sample += reader->samples)
        for (int64_t y = 0; y < reader->format->height; y += reader->height)
            for (int64_t x = 0; x < reader->format->width; x += reader->width)
                TF_TRY(read_chunk(reader, x, y, sample));
    return TUFA_OK;
}

tufa_status tf_tiff_read_page(const tf_tiff *tiff, const tf_page_format *format, tufa_volume *volume,
                              int32_t z, int first)
{
    page_reader reader = {.tiff = tiff, .format = format, .volume = volume, .z = z, .first_component = first};
    reader.tiled = TIFFIsTiled(tiff->handle);
    reader.width = reader.tiled ? long_tag(tiff, TIFFTAG_TILEWIDTH) : (uint32_t)format->width;
    reader.height = reader.tiled ? long_tag(tiff, TIFFTAG_TILELENGTH)
                                 : TF_MIN(long_tag(tiff, TIFFTAG_ROWSPERSTRIP), (uint32_t)format->height);
    reader.samples = short_tag(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? 1 : format->samples;
    reader.row_bytes = tf_divide_up((int64_t)reader.width * reader.samples * format->bits, 8);
    if (reader.row_bytes == 0 || reader.height == 0)
        return tf_tiff_refuse(tiff);

    if (reader.tiled || reader.samples > 1 || format->bits != 8 * tufa_type_size(format->type))
        TF_TRY(tf_allocate_in(volume->context, TUFA_HOST_MEMORY, TUFA_OWNER_SCRATCH, reader.height,
                              reader.row_bytes, &reader.buffer));
    const tufa_status status = read_chunks(&reader);
    tufa_memory_free(volume->context, reader.buffer);
    return status;
}
