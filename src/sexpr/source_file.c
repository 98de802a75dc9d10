/* Bytes on a disk to the text of a source_file; diag.h has the contract. */
#include "sexpr/diag.h"
#include "sexpr/memory.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { LARGEST_SOURCE = 16 << 20 };

const source_file *source_from_text(const char *path, const char *text)
{
    source_file *file = NEW(source_file);
    *file = (source_file){path, text, strlen(text)};
    return file;
}

static const char *marked_encoding(const char *bytes, size_t length)
{
    if (length >= 4 && (!memcmp(bytes, "\xFF\xFE\0\0", 4) || !memcmp(bytes, "\0\0\xFE\xFF", 4)))
        return "UTF-32";
    if (length >= 2 && (!memcmp(bytes, "\xFF\xFE", 2) || !memcmp(bytes, "\xFE\xFF", 2)))
        return "UTF-16";
    return NULL;
}

static char *as_utf8(const char *path, const char *encoding, const char *bytes, size_t *length)
{
    size_t left = *length;
    size_t room = 2 * left;
    char *text = memory_allocate_bytes(room + 1);
    char *in = (char *)bytes;
    char *out = text;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        diag_fail(NULL, "%s is in %s, which this system cannot convert; save it as UTF-8", path,
                  encoding);
    iconv(converter, &in, &left, &out, &room);
    iconv_close(converter);
    if (left)
        diag_fail(NULL, "%s starts as %s, but is not that from byte %zu on; save it as UTF-8", path,
                  encoding, *length - left);
    *length = (size_t)(out - text);
    return text;
}

const source_file *source_from_bytes(const char *path, const char *bytes, size_t length)
{
    if (length >= 5 && (!memcmp(bytes, "{\\rtf", 5) || !memcmp(bytes, "PK\3\4", 4)))
        diag_fail(NULL, "%s is a word processor's document or an archive; save it as plain text",
                  path);
    if (length >= 2 && !bytes[0] != !bytes[1] && !marked_encoding(bytes, length))
        diag_fail(NULL, "%s is not text, or is UTF-16 with no byte-order mark; save it as UTF-8",
                  path);
    const char *encoding = marked_encoding(bytes, length);
    char *text =
        encoding ? as_utf8(path, encoding, bytes, &length) : (char *)text_copy(bytes, length);
    for (char *at = text; (at = memchr(at, '\r', length - (size_t)(at - text))); at++)
        *at = at[1] == '\n' ? '\r' : '\n';
    source_file *file = NEW(source_file);
    *file = (source_file){path, text, length};
    return file;
}

const source_file *source_read(const char *path, const source_position *from)
{
    FILE *stream = fopen(path, "rb");
    if (!stream)
        diag_fail(from, "cannot read %s: %s", path, strerror(errno));
    text_buffer buffer = {0};
    char block[16384];
    size_t length;
    while (buffer.length <= LARGEST_SOURCE && (length = fread(block, 1, sizeof block, stream)))
        text_add_bytes(&buffer, block, length);
    int failure = ferror(stream) ? errno : 0;
    fclose(stream);
    if (failure)
        diag_fail(from, "cannot read %s: %s", path, strerror(failure));
    if (buffer.length > LARGEST_SOURCE)
        diag_fail(from, "%s is larger than the limit of %d MB", path, LARGEST_SOURCE >> 20);
    return source_from_bytes(path, text_of(&buffer), buffer.length);
}
