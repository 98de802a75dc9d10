#include "run/digest.h"

#include <nettle/sha2.h>
#include <nettle/version.h>

const char *digest_of(file_content content)
{
    struct sha256_ctx state;
    uint8_t bytes[SHA256_DIGEST_SIZE];
    sha256_init(&state);
    sha256_update(&state, content.length, content.bytes);
#if NETTLE_VERSION_MAJOR < 4
    sha256_digest(&state, sizeof bytes, bytes);
#else
    sha256_digest(&state, bytes);
#endif
    text_buffer text = {0};
    for (size_t i = 0; i < sizeof bytes; i++)
        text_add_format(&text, "%02x", bytes[i]);
    return text_of(&text);
}
