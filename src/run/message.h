/* One call of a kernel, as the driver is told of it. driver_text.h describes the messages. */
#ifndef DSLGEN_RUN_MESSAGE_H
#define DSLGEN_RUN_MESSAGE_H

#include "run/driver_text.h"

#include <stdio.h>

/* Unless `is_whole`, only inputs are sent and only outputs come back. If the call is timed, the
   samples follow the other blocks, and only they come back. */
typedef struct {
    const signature *kernel; /* NULL for no call */
    driver_settings settings;
    const driver_block *blocks;
    bool is_whole;
    int64_t nanoseconds;
} message;

driver_heading message_heading(const message *m);
driver_record message_record(const message *m, int index);

/* Gives the count to each output that shares it with this one. */
void message_set_count(const message *m, int index, int64_t count);

bool message_lacks_capacity(const message *m);

/* Fails unless the counts bear out whether the kernel returned DSLGEN_NO_CAPACITY. */
void message_check_counts(const message *m, bool says_no_capacity);

/* The driver's files. These fail with advice on where temporary files go. */
FILE *message_create_file(const char *path);
void message_close_file(FILE *stream, const char *path);

/* For a driver that is one process. */
void message_send(const message *m, const char *path);
void message_receive(const message *m, const char *path);

#endif
