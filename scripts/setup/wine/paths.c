// Preloaded into the bash that bash.c starts, and into its programs. It gives them three habits of Git's bash:
// they understand Windows paths, they start Windows programs, and a file that begins with `#!` can be run.
// The build defines WINE, the program, PREFIX, its folder, and TEMPORARY, where its server listens.
#define _GNU_SOURCE
#include <ctype.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The headers that declare these are left out, so that one definition fits every function of a shape.
typedef long Function(long, long, long, long, long);
#define REAL(name, a, b, c, d, e) ((Function *)dlsym(RTLD_NEXT, name))((long)(a), (long)(b), (long)(c), (long)(d), e)
int chmod(const char *, unsigned);

static const char *linux_path(const char *path, char *buffer) {
  if (!path || strlen(path) > PATH_MAX / 2) return path;
  // Linux's bash takes a path with a drive letter for a relative one, and `exec` puts its folder in front.
  if (strstr(path, "/Z:/")) path = strstr(path, "/Z:/") + 1;
  if (!isalpha(path[0]) || path[1] != ':') strcpy(buffer, path);
  else if (tolower(path[0]) == 'z') strcpy(buffer, path + 2);
  else sprintf(buffer, PREFIX "/dosdevices/%c:%s", tolower(path[0]), path + 2);
  for (char *at = buffer; (at = strchr(at, '\\'));) *at = '/';
  return buffer;
}
#define LINUX(path) linux_path((const char *)(path), (char[PATH_MAX]){0})

#define WRAP(name, first, second, fourth)                             \
  long wrapped_##name(long, long, long, long, long) __asm__(#name);   \
  long wrapped_##name(long a, long b, long c, long d, long e) { return REAL(#name, first, second, c, fourth, e); }
#define PATH_FIRST(name) WRAP(name, LINUX(a), b, d)
#define PATH_SECOND(name) WRAP(name, a, LINUX(b), d)

PATH_FIRST(open) PATH_FIRST(open64) PATH_FIRST(fopen) PATH_FIRST(fopen64) PATH_FIRST(opendir) PATH_FIRST(chdir)
PATH_FIRST(stat) PATH_FIRST(stat64) PATH_FIRST(lstat) PATH_FIRST(lstat64) PATH_FIRST(mkdir) PATH_FIRST(access)
PATH_SECOND(openat) PATH_SECOND(fstatat) PATH_SECOND(statx) PATH_SECOND(unlinkat) PATH_SECOND(utimensat)
PATH_SECOND(fchmodat) WRAP(renameat2, a, LINUX(b), LINUX(d)) WRAP(renameat, a, LINUX(b), LINUX(d))

// Windows has no mode bits, so what a Windows program wrote has none for running.
static const char *runnable(const char *path) {
  FILE *file = (int)REAL("access", path, 1, 0, 0, 0) == 0 ? NULL : fopen(path, "r");
  if (!file) return path;
  if (getc(file) == '#' && getc(file) == '!') chmod(path, 0755);
  fclose(file);
  return path;
}

int faccessat(int folder, const char *path, int mode, int flags) {
  return REAL("faccessat", folder, mode & 1 ? runnable(LINUX(path)) : LINUX(path), mode, flags, 0);
}

int eaccess(const char *path, int mode) {
  return REAL("eaccess", mode & 1 ? runnable(LINUX(path)) : LINUX(path), mode, 0, 0, 0);
}

int execve(const char *path, char *const *arguments, char *const *variables) {
  const char *ending = strrchr(path, '.');
  if (!ending || strcmp(ending, ".exe")) return REAL("execve", runnable(LINUX(path)), arguments, variables, 0, 0);

  const char *words[1024] = {WINE, path};
  const char *kept[1024] = {"WINEPREFIX=" PREFIX, "WINEDEBUG=-all", "LC_ALL=C.UTF-8", "TMPDIR=" TEMPORARY,
                            "WINEPATH=C:\\Program Files\\Git\\bin"};
  for (int at = 1; arguments[at] && at < 1022; at++) words[at + 1] = arguments[at];
  for (int count = 5; *variables && count < 1023; variables++) {
    char *variable = *variables;
    // Wine takes these from a variable with its own name in front.
    int is_renamed = !strncmp(variable, "HOME=", 5) || !strncmp(variable, "TEMP=", 5) || !strncmp(variable, "TMP=", 4);
    if (is_renamed && asprintf(&variable, "WINE%s", *variables) < 0) return -1;
    if (strncmp(variable, "LD_PRELOAD=", 11) && strncmp(variable, "TMPDIR=", 7)) kept[count++] = variable;
  }
  return REAL("execve", WINE, words, kept, 0, 0);
}
