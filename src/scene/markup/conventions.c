// The table of Godot's suffixes and Unreal's prefixes, and the markup that each stands for.
#include "kinemesh/conventions.h"

#include "base/memory.h"
#include "base/text.h"

#define TEXT(name, text) {.key = (name), .kind = KM_VALUE_STRING, .string = (text)}
#define OBJECT(name, size, ...)                                                                \
    {                                                                                          \
        .key = (name), .kind = KM_VALUE_OBJECT, .count = (size), .items = (const km_value[]) { \
            __VA_ARGS__                                                                        \
        }                                                                                      \
    }
#define PHYSICS(name, text) OBJECT("physics", 1, TEXT(name, text))
#define STATIC_BODY {.key = "physics", .kind = KM_VALUE_OBJECT}
#define UNDRAWN {.key = "collisionOnly", .kind = KM_VALUE_BOOL, .number = 1}

static const km_value static_body = OBJECT(NULL, 1, STATIC_BODY),
                      convex = OBJECT(NULL, 1, PHYSICS("collider", "convex")),
                      rigid = OBJECT(NULL, 1, PHYSICS("type", "dynamic")),
                      empty = OBJECT(NULL, 1, PHYSICS("collider", "box")),
                      only = OBJECT(NULL, 2, STATIC_BODY, UNDRAWN),
                      only_convex = OBJECT(NULL, 2, PHYSICS("collider", "convex"), UNDRAWN),
                      hull = OBJECT(NULL, 1, TEXT("collisionOnly", "convex")),
                      box = OBJECT(NULL, 1, TEXT("collisionOnly", "box")),
                      sphere = OBJECT(NULL, 1, TEXT("collisionOnly", "sphere")),
                      capsule = OBJECT(NULL, 1, TEXT("collisionOnly", "capsule"));

static const km_convention of_empties[] = {{"-colonly", &empty, false},
                                           {"-convcolonly", &empty, false}},
                           // The first that a name follows counts.
    of_all[] = {{"-noimp", NULL, false},
                {"UCX_", &hull, true},
                {"UBX_", &box, true},
                {"USP_", &sphere, true},
                {"UCP_", &capsule, true},
                {"-col", &static_body, false},
                {"-convcol", &convex, false},
                {"-colonly", &only, false},
                {"-convcolonly", &only_convex, false},
                {"-rigid", &rigid, false}};

// The length of the first `length` bytes of a name without a last number, such as "_01" or ".002".
static size_t without_number(const char *name, size_t length) {
    size_t end = length;
    while (end > 0 && is_digit(name[end - 1]))
        end--;
    return end > 0 && end < length && strchr("._ ", name[end - 1]) ? end - 1 : end;
}

// The length of a name without the number that Blender gives a copy, such as ".002".
static size_t without_copy_number(const char *name) {
    const size_t end = without_number(name, strlen(name));
    return name[end] == '.' ? end : strlen(name);
}

static bool starts_with(const char *text, const char *word) {
    while (*word && to_lower(*text) == to_lower(*word))
        text++, word++;
    return !*word;
}

// As in Godot, a suffix may start with an underscore, and have numbers after it.
static bool follows(const char *name, const km_convention *convention) {
    const char *word = convention->word;
    const size_t size = strlen(word);
    size_t end = strlen(name);
    if (convention->has_owner)
        return starts_with(name, word);
    for (size_t shorter; (shorter = without_number(name, end)) < end;)
        end = shorter;
    return end >= size && strchr("-_", name[end - size]) &&
           starts_with(name + end - size + 1, word + 1);
}

const km_convention *km_convention_of(const char *name, bool has_mesh) {
    for (size_t i = 0; name && !has_mesh && i < KM_COUNT_OF(of_empties); i++)
        if (follows(name, &of_empties[i]))
            return &of_empties[i];
    for (size_t i = 0; name && i < KM_COUNT_OF(of_all); i++)
        if (follows(name, &of_all[i]))
            return &of_all[i];
    return NULL;
}

// The owner of UCX_Statue_00.001 is its parent, if that is any copy of Statue_00 or Statue.
// Otherwise it is the copy that was made with it, Statue_00.001 or Statue.001, or else the
// original.
bool km_convention_get_owner(const char *name, const char *parent, uint32_t attempt, char *owner,
                             size_t size) {
    enum { PARENT, COPY, ORIGINAL };
    const km_convention *convention = km_convention_of(name, true);
    if (!convention || !convention->has_owner || !owner)
        return false;
    name += strlen(convention->word);
    const size_t whole = without_copy_number(name),
                 of_parent = parent ? without_copy_number(parent) : 0;
    for (int kind = PARENT; kind <= ORIGINAL; kind++)
        for (size_t length = whole, last = 0; length > 0 && length != last;
             last = length, length = without_number(name, length)) {
            if (kind == PARENT && (length != of_parent || memcmp(name, parent, length) != 0))
                continue;
            const char *const endings[] = {parent ? parent + of_parent : "", name + whole, ""};
            const size_t more = strlen(endings[kind]) + 1;
            if (attempt-- > 0)
                continue;
            if (length + more > size)
                return false;
            memcpy(owner, name, length);
            memcpy(owner + length, endings[kind], more);
            return true;
        }
    return false;
}
