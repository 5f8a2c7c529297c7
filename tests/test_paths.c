// The library takes paths as UTF-8, whatever the program's code page is on Windows.
#include "support/scratch.h"

#include "kinemesh/io.h"

#ifdef _WIN32
#include <wchar.h>
#endif

#define NAME "é Ж 箱 🎲.obj"

static void write_text(const char *path, const char *text, bool finish) {
    km_output *output;
    OK(km_output_open(path, NULL, &output, &error));
    OK(km_output_write(output, text, strlen(text), &error));
    if (finish)
        OK(km_output_finish(output, &error));
    else
        km_output_abandon(output);
}

// Removes the file by the name that the system itself should have for it.
static int remove_by_own_name(const char *folder) {
#ifdef _WIN32
    wchar_t path[128];
    (void)swprintf(path, KM_COUNT_OF(path), L"%hs/%ls", folder, L"" NAME);
    return _wremove(path);
#else
    char path[128];
    (void)snprintf(path, sizeof(path), "%s/" NAME, folder);
    return remove(path);
#endif
}

TEST(a_file_outside_ascii_is_written_replaced_and_read) {
    char folder[] = "/tmp/kinemesh-XXXXXX", path[128];
    make_scratch_folder(folder);
    (void)snprintf(path, sizeof(path), "%s/" NAME, folder);
    write_text(path, "v 0 0 0\n", true);
    write_text(path, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", true);
    write_text(path, "abandoned", false);
    km_file *file;
    OK(km_file_load(path, NULL, &file, &error));
    assert_int_equal(km_scene_get_triangle_count(km_file_get_scene(file)), 1);
    km_file_destroy(file);
    assert_int_equal(remove_by_own_name(folder), 0);
    assert_int_equal(rmdir(folder), 0);
}

RUN(CASE(a_file_outside_ascii_is_written_replaced_and_read))
