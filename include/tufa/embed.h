/* How a stencil's own headers and -D values travel with it to the GPU compiler. Both macros stand at file
 * scope, after <tufa/kernel.h>, and do nothing in a file that does not include it. */
#ifndef TUFA_EMBED_H
#define TUFA_EMBED_H

#define TUFA_QUOTE_(...) #__VA_ARGS__
#define TUFA_EXPAND_AND_QUOTE_(...) TUFA_QUOTE_(__VA_ARGS__)

#if defined(TUFA_KERNEL_H) && !defined(__CUDACC_RTC__)
/* Appends to this object file's list of (name, text) pairs. Subsection 0 holds its label, and 2 its end. */
#define TUFA_APPEND_(subsection, lines) \
    __asm__(".pushsection .rodata.tufa, \"a\"\n.subsection " #subsection "\n" lines "\n.popsection");
#else
#define TUFA_APPEND_(subsection, lines)
#endif

/* Embeds a header: write TUFA_EMBED(__FILE__) in it, or give its path as the compiler's folder sees it. */
#define TUFA_EMBED(path) TUFA_APPEND_(1, ".asciz \"" path "\"\n.incbin \"" path "\"\n.byte 0")

/* Embeds the value of a macro that is set with -D, or the fact that it is not set. */
#define TUFA_EMBED_MACRO(name) \
    TUFA_APPEND_(1, ".asciz \"#" #name "\"\n.asciz " TUFA_EXPAND_AND_QUOTE_(TUFA_EXPAND_AND_QUOTE_(name)))

#endif
