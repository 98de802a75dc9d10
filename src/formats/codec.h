/* What a file format is, and what the code of each has to work with. To add a format, define a
   file_format and list it in formats.c. */
#ifndef DSLGEN_FORMATS_CODEC_H
#define DSLGEN_FORMATS_CODEC_H

#include "eval/array.h"
#include "run/files.h"
#include "spec/signature.h"

/* The axes of the arrays that a format's code gives and takes. fit.h makes the declared ones. */
typedef enum {
    LAYOUT_ARRAY,   /* any */
    LAYOUT_PICTURE, /* (pages rows columns channels): grey, grey and alpha, RGB, or RGB and alpha */
    LAYOUT_TABLE,   /* (rows columns), or for sound (frames channels) */
    LAYOUT_FLAT     /* one axis when read, since the file has no shape; any when written */
} file_layout;

#define TYPE_BIT(type) (1U << ((type)-W_BOOL))
#define CHANNELS_BIT(count) (1U << (count))

typedef struct transfer transfer;
typedef struct file_field file_field;
typedef VECTOR(file_field) file_fields;

/* See structure.h. */
typedef struct structure structure;
typedef struct structure_kind structure_kind;
typedef VECTOR(structure *) structure_list;

typedef struct {
    const char *name;
    const char *extensions; /* in lower case, without dots, and with a space between */
    const char *reading_settings, *writing_settings; /* likewise, such as "stored page=" */
    bool
        checks_settings; /* it has more for reading than those, and refuses the wrong ones itself */
    file_layout layout;
    bool (*recognises)(file_content content); /* NULL if the format has no signature */
    bool may_be_empty;

    /* What can be written. An empty set stands for all. */
    unsigned types, channels;
    word usual_type; /* what the other types become */
    bool has_pages;
    bool holds_tables; /* see table.h */

    /* Both are NULL if dslgen was built without the library. Samples keep the values that the file
       gives them, whatever its depth or gamma. */
    array *(*decode)(transfer *t, file_content content);
    file_content (*encode)(transfer *t, const array *values);
    const char *library, *package;

    /* For a format that stores the elements side by side; see regions.h. The first gives an array
       with no data, from the start of a file of this length, and says where the elements lie. It
       gives NULL if no type is stored as they are, or if the header goes on past that start. The
       second pads the header to the length given, and is NULL if the format has none. */
    array *(*decode_header)(transfer *t, file_content start, size_t length, array_region *region);
    file_content (*encode_header)(const array *values, size_t least_length);

    /* In place of `decode` and `encode`, for a format that holds a structure. It sets each field.
     */
    const structure_kind *holds;
    void (*decode_structure)(transfer *t, file_content content, structure *s);
    file_content (*encode_structure)(transfer *t, const structure *s); /* or NULL */

    /* In place of them all, for a format that is only written, with several arrays in one file. */
    file_content (*encode_fields)(const file_fields *fields);
} file_format;

extern const file_format format_csv, format_jpeg, format_npy, format_pam, format_pbm, format_pfm,
    format_pgm, format_png, format_pnm, format_ppm, format_raw, format_tbl, format_tiff, format_tsv,
    format_wav;
extern const file_format format_adjacency, format_edges, format_graph, format_mtx, format_mtx_graph,
    format_mtx_sparse;
extern const file_format format_gmsh, format_vtk, format_vtu;

typedef struct {
    const char *path;
    const file_format *format;
    const char *settings; /* such as ",header,skip=2" */
    bool is_gzipped;
} array_file;

/* What the first sound that a command reads passes on to those that it writes. */
typedef struct {
    const char *name; /* of the input; NULL if there was none */
    int64_t rate, frames;
    int bits;
} sound_source;

/* The mesh that a spec makes and that a file's fields lie on; see cli/backdrops.h. */
typedef struct {
    const char *name;                      /* NULL if there is none */
    const array *positions, *corners;      /* of an unstructured one */
    const array *cells, *spacing, *origin; /* of a uniform one, each from x on */
} backdrop;

/* One reading or writing of a file. */
struct transfer {
    array_file file;
    const parameter *declared;
    bool is_writing;
    sound_source *sound;
    structure_list structures; /* among the command's inputs */
    backdrop backdrop;
    text_buffer changes; /* on one line: whatever was changed or assumed on the way */

    /* The decoder of a picture may set these. */
    bool has_plain_channels; /* they are not grey, colour and alpha */
    int64_t white;           /* the greatest sample, where that is less than the type's */
};

struct file_field {
    transfer transfer;
    const array *values;
};

/* "cannot read PATH: ...", or write. */
_Noreturn void codec_fail(const transfer *t, const char *format, ...) PRINTF_LIKE(2, 3);

/* "PATH:LINE: error: ...", for the line that has this offset. */
_Noreturn void codec_fail_at(const transfer *t, file_content content, size_t offset,
                             const char *format, ...) PRINTF_LIKE(4, 5);

_Noreturn void codec_fail_cut_short(const transfer *t);
_Noreturn void codec_fail_absent(const transfer *t, const char *library, const char *package);

void codec_note(transfer *t, const char *format, ...) PRINTF_LIKE(2, 3);

/* The value of a setting: "" if it takes none, and NULL if it is not given. */
const char *codec_setting(const transfer *t, const char *name);
int64_t codec_number(const transfer *t, const char *name, int64_t low, int64_t high,
                     int64_t otherwise);

/* How to name the file with one more setting, such as "csv,header:a.csv". */
const char *codec_spelled_with(const transfer *t, const char *setting);

/* Whether these bytes, which hold no zero, are at this offset. */
bool codec_has_bytes(file_content content, size_t offset, const char *bytes);

enum {
    DEFLATE_BEST_RATIO = 1032,
    UNBOUNDED_RATIO = 0 /* for a compression under which a few bytes may stand for any number */
};

/* Call this before allocating what a header asks for. It fails if `stored` bytes cannot come to so
   many. `what` is such as "640 by 480 pixels". */
void codec_admit(const transfer *t, const char *what, double bytes, size_t stored, int best_ratio);

/* Fails if this machine has too little memory for so many bytes. */
void codec_require_memory(const transfer *t, double bytes);
array *codec_new_array(const transfer *t, word type, int rank, const int64_t *extents);

/* The same elements in another shape. */
array *codec_reshaped(const array *a, int rank, const int64_t *extents);

#endif
