// Reads Wavefront OBJ. Only positions, faces and names matter here, so material files are never
// opened.
#include "io/obj.h"

#include "base/number.h"
#include "io/obj_mesh.h"

typedef struct cursor {
    const char *at, *end;
    uint32_t line;
} cursor;

typedef struct token {
    const char *start, *end;
} token;

typedef struct reader {
    km_scene *scene;
    km_obj_mesh mesh;
    uint32_t vertices_so_far; // above the current line; negative indices count back from here
    bool flat;                // the first vertex has two numbers, so z may be left out
    char name[256];
    bool has_objects; // an `o` has been seen, so a `g` no longer starts an object
    km_error *error;
} reader;

static bool at_line_end(const cursor *c) {
    return c->at == c->end || *c->at == '\n' || *c->at == '\r';
}

static void skip_line_end(cursor *c) {
    c->at += c->end - c->at >= 2 && c->at[0] == '\r' && c->at[1] == '\n' ? 2 : c->at < c->end;
    c->line++;
}

static void next_line(cursor *c) {
    while (!at_line_end(c))
        c->at++;
    skip_line_end(c);
}

static void skip_blanks(cursor *c) {
    while (!at_line_end(c) && is_space(*c->at))
        c->at++;
}

static bool is_rest_blank(cursor c) {
    skip_blanks(&c);
    return at_line_end(&c);
}

// Whether a token that has begun ends here: at a space, at a comment that follows a digit, or at a
// backslash that ends the line.
static bool at_token_end(const cursor *c) {
    return c->at == c->end || is_space(*c->at) || (*c->at == '#' && is_digit(c->at[-1])) ||
           (*c->at == '\\' && is_rest_blank((cursor){c->at + 1, c->end, c->line}));
}

// The next token, which is empty at the end of the line or at a comment. A backslash continues the
// line.
static token next_token(cursor *c) {
    for (;; next_line(c)) {
        skip_blanks(c);
        const char *start = c->at;
        if (at_line_end(c) || *start == '#')
            return (token){start, start};
        do
            c->at++;
        while (!at_token_end(c));
        if (c->at - start != 1 || *start != '\\')
            return (token){start, c->at};
    }
}

// Reads a line's first token. Returns it in lower case if it is one letter, and otherwise 0.
static char keyword(cursor *c) {
    token w = next_token(c);
    return (char)(w.end - w.start == 1 ? to_lower(*w.start) : 0);
}

static cursor start_of(km_bytes text) {
    return (cursor){(const char *)text.data, (const char *)text.data + text.size, 1};
}

bool km_looks_like_obj(km_bytes text) {
    if (memchr(text.data, 0, text.size < 1024 ? text.size : 1024))
        return false;
    for (cursor c = start_of(text); c.at < c.end; next_line(&c))
        if (keyword(&c) == 'v')
            return true;
    return false;
}

// Fails, quoting a token that is not what was expected.
static km_status refuse_token(const reader *r, const char *what, token w) {
    char text[40] = "";
    size_t length = (size_t)(w.end - w.start);
    memcpy(text, w.start, length < sizeof(text) ? length : sizeof(text) - 1);
    return KM_BAD(r->error, "\"%.32s\" is not %s", text, what);
}

// Whether a token is NaN or an infinity as C libraries print them: nan, -inf, -nan(ind), 1.#QNAN.
static bool is_not_finite(token w) {
    char text[4] = "";
    w.start += *w.start == '-' || *w.start == '+';
    for (int i = 0; i < 3 && i < w.end - w.start; i++)
        text[i] = to_lower(w.start[i]);
    return strcmp(text, "nan") == 0 || strcmp(text, "inf") == 0 || strcmp(text, "1.#") == 0;
}

static km_status read_coordinate(const reader *r, token w, double *number) {
    if (km_parse_number(w.start, w.end, number) == w.end)
        return KM_OK;
    *number = NAN;
    if (is_not_finite(w))
        return KM_OK;
    return refuse_token(r,
                        memchr(w.start, ',', (size_t)(w.end - w.start))
                            ? "a number; OBJ has points for decimals, and no commas"
                            : "a number",
                        w);
}

// Reads x, y and z. A weight or a colour may follow them.
static km_status read_vertex(reader *r, cursor *c) {
    double parts[3] = {0, 0, 0};
    bool finite = true;
    int count = 0;
    for (token w; count < 3 && (w = next_token(c), w.start != w.end); count++) {
        KM_TRY(read_coordinate(r, w, &parts[count]));
        finite &= fabs(parts[count]) <= FLT_MAX;
    }
    if (r->mesh.vertices.count == 0)
        r->flat = count == 2 && c->at < c->end;
    if (count < (r->flat ? 2 : 3))
        return KM_BAD(r->error, "a vertex needs three numbers%s",
                      c->at == c->end ? "; the file is truncated" : "");
    if (!KM_RESERVE_MORE(r->mesh.allocator, r->mesh.vertices, 1))
        return KM_NO_MEMORY(r->error, "vertices");
    KM_PUSH(r->mesh.vertices) = d3(finite ? parts[0] : NAN, parts[1], parts[2]);
    return KM_OK;
}

// Appends the vertex of a corner such as 7, 7/2 or -1//3.
static km_status read_corner(reader *r, token w) {
    km_obj_mesh *m = &r->mesh;
    double number;
    const char *rest = km_parse_number(w.start, w.end, &number);
    if (!rest || (rest < w.end && *rest != '/') || number != floor(number))
        return refuse_token(r, "a vertex index", w);
    double index = number < 0 ? r->vertices_so_far + number : number - 1;
    if (!(index >= 0 && index < m->vertices.count))
        return KM_BAD(r->error,
                      "vertex index %.12g is out of range; they count from 1, and there are %u",
                      number, m->vertices.count);
    if (!KM_RESERVE_MORE(m->allocator, m->corners, 1))
        return KM_NO_MEMORY(r->error, "faces");
    KM_PUSH(m->corners) = (uint32_t)index;
    return KM_OK;
}

// A face of fewer than three vertices is a line or a point, and is left out as those are.
static km_status read_face(reader *r, cursor *c) {
    km_obj_mesh *m = &r->mesh;
    const uint32_t first = m->corners.count;
    for (token w = next_token(c); w.start != w.end; w = next_token(c))
        KM_TRY(read_corner(r, w));
    if (m->corners.count - first < 3) {
        m->corners.count = first;
        return c->at == c->end
                   ? KM_BAD(r->error, "a face needs three vertices; the file is truncated")
                   : KM_OK;
    }
    for (uint32_t i = first; i < m->corners.count; i++)
        if (isnan(m->vertices.items[m->corners.items[i]].x))
            return KM_BAD(r->error,
                          "the face uses vertex %u, which is not a number, or is infinite",
                          m->corners.items[i] + 1);
    if (!KM_RESERVE_MORE(m->allocator, m->face_sizes, 1))
        return KM_NO_MEMORY(r->error, "faces");
    KM_PUSH(m->face_sizes) = m->corners.count - first;
    if (m->corners.count - 2 * m->face_sizes.count > KM_SCENE_MAX_STORED_TRIANGLES)
        return KM_FAIL(r->error, KM_LIMIT_PASSED, "more triangles than the limit of %d",
                       KM_SCENE_MAX_STORED_TRIANGLES);
    return KM_OK;
}

// Finishes the current object, and reads the next one's name: the rest of the line, spaces
// included. A long name is cut between UTF-8 characters.
static km_status start_object(reader *r, cursor *c) {
    KM_TRY(km_obj_mesh_finish(&r->mesh, r->name, r->scene, r->error));
    token name = next_token(c);
    for (; !at_line_end(c); c->at++)
        name.end = is_space(*c->at) ? name.end : c->at + 1;
    size_t length = (size_t)(name.end - name.start);
    if (length >= sizeof(r->name))
        for (length = sizeof(r->name) - 1; (name.start[length] & 0xC0) == 0x80;)
            length--;
    memcpy(r->name, name.start, length);
    r->name[length] = '\0';
    return KM_OK;
}

static km_status read_statement(reader *r, cursor *c) {
    char letter = keyword(c);
    r->vertices_so_far += letter == 'v';
    r->has_objects |= letter == 'o';
    if (letter == 'o' || (letter == 'g' && !r->has_objects))
        return start_object(r, c);
    return letter == 'f' ? read_face(r, c) : KM_OK;
}

// Reads the vertices in a first pass, since a face may refer to a later one.
static km_status read_all(reader *r, km_bytes text) {
    for (cursor c = start_of(text); c.at < c.end; next_line(&c))
        if (keyword(&c) == 'v')
            KM_TRY_IN(read_vertex(r, &c), r->error, "line %u", c.line);
    for (cursor c = start_of(text); c.at < c.end; next_line(&c))
        KM_TRY_IN(read_statement(r, &c), r->error, "line %u", c.line);
    return km_obj_mesh_finish(&r->mesh, r->name, r->scene, r->error);
}

km_status km_read_obj(km_bytes text, const char *name, km_scene *scene,
                      const km_allocator *allocator, km_error *error) {
    reader r = {.scene = scene, .mesh = {.allocator = allocator}, .error = error};
    km_format(r.name, sizeof(r.name), "%s", name);
    km_status status = read_all(&r, text);
    km_obj_mesh_free(&r.mesh);
    return status;
}
