/* Keeps the CPU and the GPU from seeing different code. A macro that is missing from an expression stops the
 * GPU compiler, but one that is missing from an #if silently selects other code, and a variable at file scope
 * silently keeps its first value there. */
#include <ctype.h>

#include "sources.h"

enum {
    MOST_NESTING = 64,
};

typedef struct {
    const char *start;
    size_t length;
} word;

/* Walks a file's lines, leaving out those under #if TUFA_HOST. */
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
    s->conditions[s->depth++ % MOST_NESTING] = s->keyword.start;
    const char *line = s->arguments;
    if (!s->host_depth && is(s->keyword, "if") && is(next_token(&line), "TUFA_HOST") &&
        !mentions(line, (word){"|", 1}))
        s->host_depth = s->depth;
}

/* Moves to the next line outside host code. A line of code has no keyword, and is all arguments. */
static bool next_line(scanner *s)
{
    while (*s->at) {
        const char *start = s->at;
        const bool is_directive = is(next_token(&s->at), "#");
        s->keyword = is_directive ? next_token(&s->at) : (word){start, 0};
        s->arguments = is_directive ? s->at : start;
        while (next_token(&s->at).length)
            continue;
        s->at += *s->at == '\n';
        track_nesting(s);
        if (!s->host_depth)
            return true;
    }
    return false;
}

/* Whether a file defines the macro whatever -D says: under no condition but an include guard or TUFA_ONCE. */
static bool settles(const char *text, word name)
{
    for (scanner s = {.at = text}; next_line(&s);) {
        const char *line = s.arguments;
        if (!is(s.keyword, "define") || !equals(next_token(&line), name))
            continue;
        const bool has_value = next_token(&line).length;
        bool is_certain = true;
        for (int level = 0; level < TF_MIN(s.depth, MOST_NESTING); level++) {
            const char *condition = s.conditions[level];
            const bool is_guard = level == 0 && is(next_token(&condition), "ifndef") &&
                                  !(has_value && mentions(condition, name));
            is_certain &= is_guard || mentions(s.conditions[level], (word){"TUFA_ONCE", strlen("TUFA_ONCE")});
        }
        if (is_certain)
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

static tufa_status check_conditions(tufa_context *context, const char *sources, tf_source file)
{
    for (scanner s = {.at = file.text}; next_line(&s);) {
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

/* What has been seen of a declaration at file scope. */
typedef struct {
    int depth;
    bool is_static, is_constant;
} declaration;

/* Whether the token shows that a variable is being declared. */
static bool declares_variable(declaration *d, word token)
{
    const bool opens = is(token, "(") || is(token, "{"), closes = is(token, ")") || is(token, "}");
    d->depth += opens - closes;
    if (d->depth > 0)
        d->is_static = false;
    if (d->depth > 0 || is(token, ")"))
        return false;
    d->is_static |= is(token, "static");
    d->is_constant |= is(token, "const");
    const bool found = !d->is_constant && (is(token, "=") || (is(token, ";") && d->is_static));
    if (is(token, ";") || is(token, "}"))
        *d = (declaration){.depth = 0};
    return found;
}

static tufa_status check_variables(tufa_context *context, tf_source file)
{
    declaration d = {.depth = 0};
    for (scanner s = {.at = file.text}; next_line(&s);) {
        const char *line = s.arguments;
        for (word token = next_token(&line); token.length && !s.keyword.length; token = next_token(&line))
            if (declares_variable(&d, token))
                return TF_FAIL(context, TUFA_BAD_STENCIL,
                               "%s(%d) declares a variable, whose changes the GPU would not see: make it "
                               "const, pass it as a "
                               "parameter, or move it under #if TUFA_HOST",
                               file.name, line_number(file.text, token.start));
    }
    return TUFA_OK;
}

tufa_status tf_check_sources(tufa_context *context, const char *sources)
{
    TF_FOR_SOURCES (source, sources) {
        if (*source.name == '#')
            continue;
        TF_TRY(check_conditions(context, sources, source));
        TF_TRY(check_variables(context, source));
    }
    return TUFA_OK;
}

void tf_undefine_macros(FILE *text, const char *sources)
{
    TF_FOR_SOURCES (source, sources) {
        if (*source.name == '#')
            (void)fprintf(text, "#undef %s\n", source.name + 1);
        for (scanner s = {.at = source.text}; next_line(&s);) {
            const word name = next_token(&s.arguments);
            if (is(s.keyword, "define") && !starts_with(name, "TUFA_"))
                (void)fprintf(text, "#undef %.*s\n", (int)name.length, name.start);
        }
    }
}
