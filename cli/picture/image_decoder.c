// Decodes a glTF's PNG and JPEG textures, and resamples them to the square that km_paint uses.
#include "image_decoder.h"

#include <stdio.h> // before jpeglib.h, which needs FILE

#include <jpeglib.h>
#include <png.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

// A wider or taller image, in pixels, is left out. This bounds the memory that a small file can ask
// for.
enum { MAX_IMAGE_SIDE = 16384 };

// Resamples to KM_IMAGE_SIDE² pixels of RGBA: by a box filter when shrinking, and by the nearest
// pixel when enlarging.
static void resample(const uint8_t *from, size_t width, size_t height, size_t channels,
                     uint8_t *to) {
    for (size_t at = 0; at < (size_t)KM_IMAGE_SIDE * KM_IMAGE_SIDE; at++) {
        const size_t left = at % KM_IMAGE_SIDE * width / KM_IMAGE_SIDE,
                     top = at / KM_IMAGE_SIDE * height / KM_IMAGE_SIDE;
        const size_t across = width > KM_IMAGE_SIDE ? width / KM_IMAGE_SIDE : 1,
                     down = height > KM_IMAGE_SIDE ? height / KM_IMAGE_SIDE : 1;
        for (size_t channel = 0; channel < 4; channel++) {
            size_t sum = 0;
            for (size_t i = 0; i < across * down; i++)
                sum += channel < channels
                           ? from[((top + i / across) * width + left + i % across) * channels +
                                  channel]
                           : UINT8_MAX;
            *to++ = (uint8_t)((double)sum / (double)(across * down));
        }
    }
}

typedef struct png_reader {
    png_structp png;
    png_infop info;
    const uint8_t *at, *end;
    uint8_t *decoded;
} png_reader;

static void take_png_bytes(png_structp png, png_bytep to, size_t size) {
    png_reader *r = png_get_io_ptr(png);
    if (size > (size_t)(r->end - r->at))
        png_longjmp(png, 1);
    memcpy(to, r->at, size);
    r->at += size;
}

// libpng's own handlers would print.
static void jump_on_png_error(png_structp png, png_const_charp text) {
    (void)text;
    png_longjmp(png, 1);
}

static void ignore_png_warning(png_structp png, png_const_charp text) {
    (void)png;
    (void)text;
}

// Takes the samples as sRGB, as glTF says. libpng's simplified reader would take 16-bit ones for
// linear, and it garbles them if they are interlaced.
static bool read_png(png_reader *r, uint8_t *pixels) {
    if (setjmp(png_jmpbuf(r->png)))
        return false;
    png_set_read_fn(r->png, r, take_png_bytes);
    png_set_user_limits(r->png, MAX_IMAGE_SIDE, MAX_IMAGE_SIDE);
    png_read_info(r->png, r->info);
    png_set_expand(r->png);
    png_set_scale_16(r->png);
    png_set_gray_to_rgb(r->png);
    const int passes = png_set_interlace_handling(r->png);
    png_read_update_info(r->png, r->info);
    const size_t height = png_get_image_height(r->png, r->info),
                 stride = png_get_rowbytes(r->png, r->info);
    r->decoded = calloc(height, stride);
    if (!r->decoded)
        return false;
    for (size_t row = 0; row < (size_t)passes * height; row++)
        png_read_row(r->png, r->decoded + row % height * stride, NULL);
    resample(r->decoded, png_get_image_width(r->png, r->info), height,
             png_get_channels(r->png, r->info), pixels);
    return true;
}

static bool decode_png(const uint8_t *bytes, size_t size, uint8_t *pixels) {
    png_reader r = {.at = bytes, .end = bytes + size};
    r.png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, jump_on_png_error, ignore_png_warning);
    r.info = png_create_info_struct(r.png);
    const bool read = r.info && read_png(&r, pixels);
    png_destroy_read_struct(&r.png, &r.info, NULL);
    free(r.decoded);
    return read;
}

typedef struct jpeg_reader {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    jmp_buf on_error;
} jpeg_reader;

// libjpeg's own handlers would print the error and exit.
static void jump_on_error(j_common_ptr jpeg) { longjmp(((jpeg_reader *)jpeg)->on_error, 1); }
static void ignore_message(j_common_ptr jpeg) { (void)jpeg; }

static bool read_jpeg(jpeg_reader *r, const void *bytes, size_t size, uint8_t *pixels) {
    struct jpeg_decompress_struct *jpeg = &r->jpeg;
    if (setjmp(r->on_error))
        return false;
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, bytes, size);
    jpeg_read_header(jpeg, TRUE);
    if (jpeg->image_width > MAX_IMAGE_SIDE || jpeg->image_height > MAX_IMAGE_SIDE)
        return false;
    jpeg->out_color_space = JCS_RGB;
    while (jpeg->scale_denom < 8 && jpeg->image_width / jpeg->scale_denom >= 2 * KM_IMAGE_SIDE)
        jpeg->scale_denom *= 2;
    jpeg_start_decompress(jpeg);
    const size_t stride = 3 * (size_t)jpeg->output_width;
    uint8_t *decoded =
        jpeg->mem->alloc_large((j_common_ptr)jpeg, JPOOL_IMAGE, stride * jpeg->output_height);
    while (jpeg->output_scanline < jpeg->output_height)
        jpeg_read_scanlines(jpeg, &(JSAMPROW){decoded + stride * jpeg->output_scanline}, 1);
    resample(decoded, jpeg->output_width, jpeg->output_height, 3, pixels);
    return true;
}

bool decode_image(void *user, const void *bytes, size_t size, uint8_t *pixels) {
    (void)user;
    if (size < 2 || memcmp(bytes, "\xFF\xD8", 2) != 0)
        return decode_png(bytes, size, pixels);
    jpeg_reader r = {.jpeg.err = NULL};
    r.jpeg.err = jpeg_std_error(&r.errors);
    r.errors.error_exit = jump_on_error;
    r.errors.output_message = ignore_message;
    bool read = read_jpeg(&r, bytes, size, pixels);
    jpeg_destroy_decompress(&r.jpeg);
    return read;
}
