/* As much of Linux as one static program with one thread needs. The disk is a tar archive of its
   files, and at the end becomes an archive of those that it wrote. A path means its last part.
   Any other system call fails, and any fault stops the machine. */
#include <asm/unistd_64.h>
#include <elf.h>
#include <linux/errno.h>
#include <linux/fcntl.h>
#include <linux/mman.h>

/* The memory map. */
enum {
    MEGABYTE = 1 << 20,
    PAGE = 4096,
    DIRECTORY = 0x3000,     /* of pages, as boot.S left it */
    PAGE_TABLES = MEGABYTE, /* up to the program, which is at 4 MB */
    STACK = 64 * MEGABYTE,  /* grows down, and the heap up */
    MAPS = 512 * MEGABYTE,  /* grow down */
    WRITTEN = MAPS,         /* MOST_WRITTEN bytes for each file that is written */
    MOST_WRITTEN = 32 * MEGABYTE,
    ARCHIVE = 768 * MEGABYTE,
    END = 1024 * MEGABYTE,
};

enum { BLOCK = 512, MOST_FILES = 8, NAME_SIZE = 100 };

typedef struct {
    char name[NAME_SIZE], mode[8], owners[16], size[12], time[12], sum[8], rest[356];
} tar_header;

typedef struct {
    char name[NAME_SIZE];
    char *bytes;
    long size;
} output;

typedef struct {
    int is_open;
    const char *unread;
    long unread_size;
    output *output; /* or NULL */
} file;

typedef struct {
    long number, arguments[6];
} request;

static file files[MOST_FILES];
static output outputs[MOST_FILES];
static long output_count, heap_end, maps_start;

static void *at(long address)
{
    return (void *)address; // NOLINT(performance-no-int-to-ptr): addresses are this file's subject.
}

static void copy(void *to, const void *from, long size)
{
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
}

static void fill(void *to, int byte, long size)
{
    __asm__ volatile("rep stosb" : "+D"(to), "+c"(size) : "a"(byte) : "memory");
}

static long round_up(long size, long unit)
{
    return (size + unit - 1) / unit * unit;
}

/* Memory */

static void protect(long start, long size, int is_present)
{
    long *pages = at(PAGE_TABLES), root = 0;
    for (long page = start / PAGE; page * PAGE < start + size; page++)
        pages[page] = page * PAGE + (is_present ? 3 : 0);
    __asm__ volatile("mov %%cr3, %0; mov %0, %%cr3" : "+r"(root) : : "memory");
}

static void map_all_memory(void)
{
    protect(PAGE, END - PAGE, 1);
    long *directory = at(DIRECTORY);
    for (long table = 0; table < END / (2 * MEGABYTE); table++)
        directory[table] = PAGE_TABLES + table * PAGE + 3;
}

static long move_heap_end(long wanted)
{
    if (wanted < STACK || wanted > maps_start)
        return heap_end;
    if (wanted < heap_end)
        fill(at(wanted), 0, heap_end - wanted);
    return heap_end = wanted;
}

/* Nothing is mapped twice, so it is all zeros. */
static long map(long size, long protection)
{
    if (size > maps_start - heap_end - PAGE)
        return -ENOMEM;
    maps_start -= round_up(size, PAGE);
    protect(maps_start, size, protection != PROT_NONE);
    return maps_start;
}

/* The disk */

enum { DATA = 0x1F0, COUNT = 0x1F2, COMMAND = 0x1F7, READ = 0x20, WRITE = 0x30, BUSY = 0x80 };

static void put(int port, long byte)
{
    __asm__ volatile("outb %%al, %%dx" : : "a"(byte), "d"(port));
}

static unsigned char get(int port)
{
    unsigned char byte = 0;
    __asm__ volatile("inb %%dx, %%al" : "=a"(byte) : "d"(port));
    return byte;
}

static void wait_for_disk(void)
{
    while (get(COMMAND) & BUSY)
        continue;
}

/* Between blocks of the archive in memory and the same blocks of the disk. */
static void transfer(int command, tar_header *first, const tar_header *end)
{
    for (tar_header *block = first; block < end;) {
        const long number = block - (tar_header *)at(ARCHIVE);
        long count = end - block < 128 ? end - block : 128;
        const long registers[] = {count, number, number >> 8, number >> 16, 0xE0, command};
        for (int i = 0; i < 6; i++)
            put(COUNT + i, registers[i]);
        for (; count > 0; count--) {
            long words = BLOCK / 2;
            wait_for_disk();
            if (command == READ)
                __asm__ volatile("rep insw" : "+D"(block), "+c"(words) : "d"(DATA) : "memory");
            else
                __asm__ volatile("rep outsw" : "+S"(block), "+c"(words) : "d"(DATA) : "memory");
        }
        wait_for_disk();
    }
}

/* Files */

static int is_same(const char *x, const char *y)
{
    while (*x && *x == *y)
        x++, y++;
    return *x == *y;
}

static file find_in_archive(const char *name)
{
    for (tar_header *header = at(ARCHIVE), *next = 0;; header = next) {
        transfer(READ, header, header + 1);
        if (!header->name[0])
            return (file){0};
        long size = 0;
        for (const char *digit = header->size; *digit; digit++)
            size = 8 * size + *digit - '0';
        next = header + 1 + round_up(size, BLOCK) / BLOCK;
        if (is_same(header->name, name)) {
            transfer(READ, header + 1, next);
            return (file){.is_open = 1, .unread = (char *)(header + 1), .unread_size = size};
        }
    }
}

static file create(const char *name, long length)
{
    output *made = &outputs[output_count];
    made->bytes = at(WRITTEN + output_count++ * MOST_WRITTEN);
    copy(made->name, name, length);
    return (file){.is_open = 1, .output = made};
}

static long open_file(const char *path, long flags)
{
    const char *name = path, *end = path;
    for (; *end; end++)
        name = *end == '/' ? end + 1 : name;
    long number = 1;
    while (number < MOST_FILES && files[number].is_open)
        number++;
    if (number == MOST_FILES || output_count == MOST_FILES || end - name >= NAME_SIZE)
        return -EMFILE;
    if (flags & O_CREAT)
        files[number] = create(name, end - name);
    else
        files[number] = is_same(path, "/dev/zero") ? (file){.is_open = 1} : find_in_archive(name);
    return files[number].is_open ? number : -ENOENT;
}

static long duplicate(const file *f, long number)
{
    if (number < 0 || number >= MOST_FILES)
        return -EBADF;
    files[number] = *f;
    return number;
}

static long read_file(file *f, void *to, long size)
{
    size = size < f->unread_size ? size : f->unread_size;
    copy(to, f->unread, size);
    f->unread += size;
    f->unread_size -= size;
    return size;
}

static long write_file(output *to, const void *from, long size)
{
    if (size > MOST_WRITTEN - to->size)
        return -ENOSPC;
    copy(to->bytes + to->size, from, size);
    to->size += size;
    return size;
}

static void write_octal(char *field, int width, long value)
{
    field[--width] = 0;
    for (; width > 0; value /= 8)
        field[--width] = (char)('0' + value % 8);
}

static tar_header *add_to_archive(tar_header *header, const output *f)
{
    fill(header, 0, BLOCK);
    copy(header->name, f->name, NAME_SIZE);
    write_octal(header->mode, sizeof header->mode, 0644);
    write_octal(header->size, sizeof header->size, f->size);
    long sum = ' ' * (long)sizeof header->sum;
    for (int i = 0; i < BLOCK; i++)
        sum += ((unsigned char *)header)[i];
    write_octal(header->sum, sizeof header->sum, sum);
    copy(header + 1, f->bytes, f->size);
    return header + 1 + round_up(f->size, BLOCK) / BLOCK;
}

/* The program */

static _Noreturn void finish(long status)
{
    char digits[5];
    write_octal(digits, sizeof digits, status & 0xFF);
    tar_header *end = add_to_archive(at(ARCHIVE), &(output){".status", digits, 4});
    for (int i = 0; i < output_count; i++)
        end = add_to_archive(end, &outputs[i]);
    fill(end, 0, 2L * BLOCK);
    transfer(WRITE, at(ARCHIVE), end + 2);
    for (;;)
        __asm__ volatile("xchg %bx, %bx"); /* Bochs's breakpoint */
}

long system_call(const request *r)
{
    const long *x = r->arguments;
    file *f = x[0] >= 0 && x[0] < MOST_FILES && files[x[0]].is_open ? &files[x[0]] : 0;
    switch (r->number) {
    case __NR_read: return f ? read_file(f, at(x[1]), x[2]) : -EBADF;
    case __NR_write: return f && f->output ? write_file(f->output, at(x[1]), x[2]) : -EBADF;
    case __NR_openat: return open_file(at(x[1]), x[2]);
    case __NR_close: return f ? f->is_open = 0 : -EBADF;
    case __NR_dup3: return f ? duplicate(f, x[1]) : -EBADF;
    case __NR_brk: return move_heap_end(x[0]);
    case __NR_mmap: return map(x[1], x[2]);
    case __NR_mprotect: protect(x[0], x[1], x[2] != PROT_NONE); return 0;
    case __NR_munmap: protect(x[0], x[1], 0); return 0;
    case __NR_futex: return 0;
    case __NR_arch_prctl: /* sets the base of FS */
        __asm__ volatile("wrmsr" : : "c"(0xC0000100), "a"(x[1]), "d"(x[1] >> 32));
        return 0;
    case __NR_exit_group: finish(x[0]);
    default: return -ENOSYS;
    }
}

static long *push(long *stack, long word)
{
    *stack = word;
    return stack + 1;
}

/* The file .arguments holds the program's name and its arguments, each ended by a zero. */
_Noreturn void system_start(void)
{
    map_all_memory();
    heap_end = STACK;
    maps_start = MAPS;
    open_file(".stdout", O_CREAT);
    open_file(".stderr", O_CREAT);

    const file words = find_in_archive(".arguments");
    const char *program = find_in_archive(words.unread).unread;
    if (!program)
        finish(127);
    const Elf64_Ehdr *elf = (const void *)program;
    const Elf64_Phdr *segments = (const void *)(program + elf->e_phoff);
    for (const Elf64_Phdr *s = segments; s < segments + elf->e_phnum; s++)
        if (s->p_type == PT_LOAD)
            copy(at((long)s->p_vaddr), program + s->p_offset, (long)s->p_filesz);

    long *stack = at(STACK - PAGE), *end = stack + 1;
    for (long i = 0; i < words.unread_size; i++)
        if (i == 0 || !words.unread[i - 1])
            end = push(end, (long)(words.unread + i));
    *stack = end - stack - 1;
    end += 2; /* the ends of the arguments and of the environment */
    end = push(push(end, AT_PHDR), (long)segments);
    end = push(push(end, AT_PHNUM), elf->e_phnum);
    end = push(push(end, AT_PAGESZ), PAGE);
    push(push(end, AT_RANDOM), (long)program);
    __asm__ volatile("mov %0, %%rsp; jmp *%1" : : "r"(stack), "r"(elf->e_entry), "d"(0) : "memory");
    __builtin_unreachable();
}
