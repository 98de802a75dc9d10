#include "formats/gzip.h"

bool gzip_recognises(file_content content)
{
    return codec_has_bytes(content, 0, "\x1F\x8B");
}

#ifdef DSLGEN_WITHOUT_ZLIB

void gzip_require_library(const transfer *t)
{
    codec_fail_absent(t, "zlib", "zlib1g-dev");
}

file_content gzip_unpack(const transfer *t, file_content packed)
{
    gzip_require_library(t);
    return packed;
}

file_content gzip_pack(const transfer *t, file_content content)
{
    gzip_require_library(t);
    return content;
}

#else

#define ZLIB_CONST
#include <zlib.h>

enum { GZIP_WINDOW = MAX_WBITS + 16, USUAL_MEMORY_LEVEL = 8, BLOCK_BYTES = 1 << 16 };

void gzip_require_library(const transfer *t)
{
    (void)t;
}

/* With its state in collected memory, an error needs no cleaning up. */
static voidpf allocate(voidpf context, uInt count, uInt size)
{
    (void)context;
    return memory_allocate(count, size);
}

static void release(voidpf context, voidpf memory)
{
    (void)context;
    (void)memory;
}

static z_stream stream_over(file_content content)
{
    return (z_stream){.next_in = content.bytes, .zalloc = allocate, .zfree = release};
}

static size_t bytes_left(const z_stream *z, file_content content)
{
    return content.length - (size_t)(z->next_in - (const Bytef *)content.bytes);
}

/* One call of inflate or deflate. They count in 32 bits, so the input goes in blocks too. */
static int step(z_stream *z, int (*work)(z_streamp, int), int last_flush, file_content input,
                text_buffer *output)
{
    Bytef block[BLOCK_BYTES];
    size_t left = bytes_left(z, input);
    z->avail_in = left < BLOCK_BYTES ? (uInt)left : BLOCK_BYTES;
    z->next_out = block;
    z->avail_out = sizeof block;
    int status = work(z, z->avail_in == left ? last_flush : Z_NO_FLUSH);
    text_add_bytes(output, (const char *)block, sizeof block - z->avail_out);
    z->next_out = NULL;
    return status;
}

static void unpack_member(const transfer *t, z_stream *z, file_content packed, text_buffer *output)
{
    for (int status; (status = step(z, inflate, Z_NO_FLUSH, packed, output)) != Z_STREAM_END;) {
        if (status == Z_BUF_ERROR)
            codec_fail_cut_short(t);
        if (status != Z_OK)
            codec_fail(t, "its gzip data is damaged (%s)", z->msg ? z->msg : zError(status));
        codec_require_memory(t, 4.0 * (double)output->length); /* the buffer and its larger copy */
    }
    /* Tapes and some archivers pad with zeros. */
    while (bytes_left(z, packed) && !*z->next_in)
        z->next_in++;
}

file_content gzip_unpack(const transfer *t, file_content packed)
{
    if (packed.length >= 2 && !gzip_recognises(packed))
        codec_fail(t, "it is not gzipped; take the .gz off its name");
    z_stream z = stream_over(packed);
    if (inflateInit2(&z, GZIP_WINDOW) != Z_OK)
        codec_fail(t, "zlib did not start");
    text_buffer output = {0};
    do {
        inflateReset(&z);
        unpack_member(t, &z, packed, &output);
    } while (bytes_left(&z, packed));
    return (file_content){text_of(&output), output.length};
}

file_content gzip_pack(const transfer *t, file_content content)
{
    z_stream z = stream_over(content);
    int status = deflateInit2(&z, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW,
                              USUAL_MEMORY_LEVEL, Z_DEFAULT_STRATEGY);
    text_buffer output = {0};
    while (status == Z_OK)
        status = step(&z, deflate, Z_FINISH, content, &output);
    if (status != Z_STREAM_END)
        codec_fail(t, "zlib failed (%s)", zError(status));
    return (file_content){output.bytes, output.length};
}

#endif
