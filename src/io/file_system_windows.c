// The file system, on Windows. It uses the UTF-16 calls, since the others depend on the program's
// code page.
#include "io/file_system.h"

#ifdef _WIN32

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#include <windows.h>

// Converts a path to UTF-16 with backslashes, which are all that a path after \\?\ may have.
static bool widen(const char *path, wchar_t wide[KM_PATH_SIZE]) {
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, KM_PATH_SIZE)) {
        errno = GetLastError() == ERROR_INSUFFICIENT_BUFFER ? ENAMETOOLONG : EILSEQ;
        return false;
    }
    for (; *wide; wide++)
        *wide = *wide == L'/' ? L'\\' : *wide;
    return true;
}

static bool is_folder(const wchar_t *path) {
    const DWORD attributes = GetFileAttributesW(path);
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY);
}

// Only an open file tells a device such as CON or NUL from a file of that name.
bool km_path_examine(const char *path, km_path_info *info) {
    wchar_t wide[KM_PATH_SIZE];
    if (!widen(path, wide))
        return false;
    if (is_folder(wide)) {
        *info = (km_path_info){.kind = KM_PATH_FOLDER};
        return true;
    }
    const int file = _wopen(wide, _O_RDONLY | _O_BINARY);
    if (file < 0)
        return false;
    struct _stat64 found;
    const bool known = _fstat64(file, &found) == 0;
    _close(file);
    if (known)
        *info = (km_path_info){
            .kind = (found.st_mode & _S_IFMT) == _S_IFREG ? KM_PATH_FILE : KM_PATH_DEVICE_OR_PIPE,
            .size = (uint64_t)found.st_size};
    return known;
}

static FILE *open_stream(const char *path, int flags, const char *mode) {
    wchar_t wide[KM_PATH_SIZE];
    const int file = widen(path, wide) ? _wopen(wide, flags | _O_BINARY, _S_IREAD | _S_IWRITE) : -1;
    FILE *stream = file >= 0 ? _fdopen(file, mode) : NULL;
    if (file >= 0 && !stream)
        _close(file);
    return stream;
}

FILE *km_path_open_to_read(const char *path) { return open_stream(path, _O_RDONLY, "rb"); }
FILE *km_path_open_to_write(const char *path) { return open_stream(path, _O_WRONLY, "wb"); }

FILE *km_path_create(const char *path) {
    return open_stream(path, _O_WRONLY | _O_CREAT | _O_EXCL, "wb");
}

// Windows names the target of a link only if it exists, so a link that leads nowhere is its own.
bool km_path_follow_links(const char *path, char target[KM_PATH_SIZE]) {
    wchar_t wide[KM_PATH_SIZE];
    if (!widen(path, wide))
        return false;
    DWORD length = 0;
    if (GetFileAttributesW(wide) & FILE_ATTRIBUTE_REPARSE_POINT) {
        HANDLE file = CreateFileW(wide, 0, 0, NULL, OPEN_EXISTING, 0, NULL);
        if (file != INVALID_HANDLE_VALUE) {
            length = GetFinalPathNameByHandleW(file, wide, KM_PATH_SIZE, 0);
            CloseHandle(file);
        }
    }
    if (length < KM_PATH_SIZE &&
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, target, KM_PATH_SIZE, NULL, NULL))
        return true;
    errno = ENAMETOOLONG;
    return false;
}

bool km_path_replace(const char *from, const char *to) {
    wchar_t wide_from[KM_PATH_SIZE], wide_to[KM_PATH_SIZE];
    if (!widen(from, wide_from) || !widen(to, wide_to))
        return false;
    if (MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING))
        return true;
    errno = EACCES; // the target is read-only, or another program has it open
    return false;
}

void km_path_remove(const char *path) {
    wchar_t wide[KM_PATH_SIZE];
    if (widen(path, wide))
        (void)_wremove(wide);
}

#endif
