/* 64 KB of ROM that ends at the reset vector, with its variables in low memory. */
OUTPUT_FORMAT(binary)
SECTIONS {
    .bss 0x10000 (NOLOAD) : { *(.bss*) }
    .rom 0xF0000 : { *(.boot) *(.text*) *(.rodata*) . = 0xFFF0; *(.reset) }
    /DISCARD/ : { *(*) }
}
