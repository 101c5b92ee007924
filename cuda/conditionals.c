/* A macro that is missing from an expression stops the GPU compiler, but one that is missing from an #if
 * silently selects other code. So each macro that a stencil's text tests must be accounted for. */
#include <ctype.h>

#include "sources.h"

enum {
    MOST_NESTING = 64,
};

typedef struct {
    const char *start;
    size_t length;
} word;

/* Walks a file's directives, leaving out those under #if TUFA_HOST. */
typedef struct {
    const char *at;
    word keyword;
    const char *arguments;
    int depth, host_depth; /* the latter is 0 outside host code */
    const char *conditions[MOST_NESTING];
} scanner;

static bool equals(word a, word b)
{
    return a.length == b.length && strncmp(a.start, b.start, a.length) == 0;
}

static bool is(word a, const char *text)
{
    return equals(a, (word){text, strlen(text)});
}

static bool starts_with(word a, const char *prefix)
{
    return a.length >= strlen(prefix) && strncmp(a.start, prefix, strlen(prefix)) == 0;
}

/* Passes spaces, comments and spliced line ends. */
static const char *skip_blanks(const char *at)
{
    for (;;) {
        if (at[0] == '/' && at[1] == '*')
            at = strstr(at + 2, "*/") ? strstr(at + 2, "*/") + 2 : strchr(at, '\0');
        else if (at[0] == '/' && at[1] == '/')
            at += strcspn(at, "\n");
        else if (at[0] == '\\' && at[1 + (at[1] == '\r')] == '\n')
            at += 2 + (at[1] == '\r');
        else if (*at != '\n' && isspace((unsigned char)*at))
            at++;
        else
            return at;
    }
}

/* The next token of a line, and at its end an empty one. */
static word next_token(const char **at)
{
    const char *start = skip_blanks(*at), *end = start;
    if (*start == '"' || *start == '\'') {
        for (end++; *end && *end != '\n' && *end != *start; end++)
            end += *end == '\\' && end[1];
        end += *end == *start;
    } else {
        while (isalnum((unsigned char)*end) || *end == '_')
            end++;
        end += end == start && *end && *end != '\n';
    }
    *at = end;
    return (word){start, (size_t)(end - start)};
}

static bool mentions(const char *line, word name)
{
    for (word token = next_token(&line); token.length; token = next_token(&line))
        if (equals(token, name))
            return true;
    return false;
}

static void track_nesting(scanner *s)
{
    const bool closes = is(s->keyword, "endif"), branches = starts_with(s->keyword, "el");
    if (s->depth == s->host_depth && (closes || branches))
        s->host_depth = 0;
    if (closes && s->depth > 0)
        s->depth--;
    if (!starts_with(s->keyword, "if"))
        return;
    s->conditions[s->depth++ % MOST_NESTING] = s->arguments;
    const char *line = s->arguments;
    if (!s->host_depth && is(s->keyword, "if") && is(next_token(&line), "TUFA_HOST") &&
        !mentions(line, (word){"|", 1}))
        s->host_depth = s->depth;
}

static bool next_directive(scanner *s)
{
    while (*s->at) {
        const bool is_directive = is(next_token(&s->at), "#");
        s->keyword = next_token(&s->at);
        s->arguments = s->at;
        while (next_token(&s->at).length)
            continue;
        s->at += *s->at == '\n';
        if (is_directive)
            track_nesting(s);
        if (is_directive && !s->host_depth)
            return true;
    }
    return false;
}

/* Whether a file defines the macro whatever -D says: not as a default, unless as an include guard. */
static bool settles(const char *text, word name)
{
    for (scanner s = {.at = text}; next_directive(&s);) {
        const char *line = s.arguments;
        if (!is(s.keyword, "define") || !equals(next_token(&line), name))
            continue;
        bool is_default = false;
        for (int level = 0; level < TF_MIN(s.depth, MOST_NESTING); level++)
            is_default |= mentions(s.conditions[level], name);
        if (!is_default || !next_token(&line).length)
            return true;
    }
    return false;
}

static bool is_accounted_for(const char *sources, word name)
{
    if (is(name, "defined") || is(name, "__cplusplus") || starts_with(name, "TUFA_") ||
        starts_with(name, "__CUDA"))
        return true;
    TF_FOR_SOURCES (source, sources)
        if (*source.name == '#' ? is(name, source.name + 1) : settles(source.text, name))
            return true;
    return false;
}

static int line_number(const char *text, const char *at)
{
    int number = 1;
    for (; text < at; text++)
        number += *text == '\n';
    return number;
}

static tufa_status check_file(tufa_context *context, const char *sources, tf_source file)
{
    for (scanner s = {.at = file.text}; next_directive(&s);) {
        const char *line = s.arguments;
        if (!starts_with(s.keyword, "if") && !starts_with(s.keyword, "elif"))
            continue;
        for (word token = next_token(&line); token.length; token = next_token(&line)) {
            const int length = (int)token.length;
            if ((isalpha((unsigned char)*token.start) || *token.start == '_') &&
                !is_accounted_for(sources, token))
                return TF_FAIL(context, TUFA_BAD_STENCIL,
                               "%s(%d) tests %.*s, so the GPU might see other code than the CPU: add "
                               "TUFA_EMBED_MACRO(%.*s), or move the test under #if TUFA_HOST",
                               file.name, line_number(file.text, token.start), length, token.start, length,
                               token.start);
        }
    }
    return TUFA_OK;
}

tufa_status tf_check_conditionals(tufa_context *context, const tufa_stencil *stencil)
{
    TF_FOR_SOURCES (source, stencil->code->sources)
        if (*source.name != '#')
            TF_TRY(check_file(context, stencil->code->sources, source));
    return TUFA_OK;
}
