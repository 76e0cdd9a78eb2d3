// Stands in for Git's bash.exe and sh.exe, which hang under Wine 8.0 at their first fork.
//
// A Windows program under Wine is also a Linux process, so it can start Linux's bash with plain system calls.
// This one passes on the arguments, variables, streams and exit code, and bash's group ends when it is killed.
// The build defines PRELOAD, the library made from paths.c.
#include <direct.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

enum { READ = 0, WRITE = 1, CLOSE = 3, POLL = 7, PIPE = 22, DUP2 = 33, FORK = 57, EXECVE = 59, EXIT = 60, WAIT = 61 };
enum { KILL = 62, CHDIR = 80, SETPGID = 109, CLOSE_RANGE = 436, INTERRUPTED = -4 };

static INT64 linux_call(INT64 number, INT64 first, INT64 second, INT64 third) {
  INT64 result;
  do {
    register INT64 fourth __asm__("r10") = 0;
    __asm__ volatile("syscall" : "=a"(result) : "a"(number), "D"(first), "S"(second), "d"(third), "r"(fourth)
                     : "rcx", "r11", "memory");
  } while (result == INTERRUPTED);
  return result;
}
#define call(number, first, second, third) linux_call(number, (INT64)(first), (INT64)(second), (INT64)(third))

static int input[2], output[2], errors[2], lifeline[2];
static volatile int has_ended;

static char *utf8(const wchar_t *wide) {
  int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
  char *text = malloc(size);
  WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
  return text;
}

// Wine's drive Z: is Linux's root.
static char *linux_path(char *path) {
  for (char *at = path; (at = strchr(at, '\\'));) *at = '/';
  return strnicmp(path, "Z:", 2) ? path : path + 2;
}

// As Git's bash does, this adds the folders of the usual Unix programs.
static char *linux_search_path(char *folders) {
  char *variable = strcpy(malloc(strlen(folders) + 32), "PATH=");
  for (char *folder = strtok(folders, ";"); folder; folder = strtok(NULL, ";")) {
    folder = linux_path(folder);
    if (folder[0] == '/') strcat(strcat(variable, folder), ":");
  }
  return strcat(variable, "/usr/bin:/bin");
}

static DWORD WINAPI copy_input(void *unused) {
  char buffer[4096];
  DWORD count;
  while (ReadFile(GetStdHandle(STD_INPUT_HANDLE), buffer, sizeof buffer, &count, NULL) && count > 0) {
    if (call(WRITE, input[1], buffer, count) < 0) break;
  }
  return call(CLOSE, input[1], 0, 0);
}

// A background process can hold the pipe open, so this also stops when bash has ended and the pipe is empty.
static DWORD WINAPI copy_output(void *ends) {
  HANDLE target = GetStdHandle(ends == output ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
  struct { int file; short wanted, found; } readable = {((int *)ends)[0], 1, 0};
  char buffer[65536];
  for (;;) {
    int is_last_look = has_ended;
    if (call(POLL, &readable, 1, is_last_look ? 0 : 20) == 0) {
      if (is_last_look) return 0;
      continue;
    }
    INT64 count = call(READ, readable.file, buffer, sizeof buffer);
    DWORD written;
    if (count <= 0 || !WriteFile(target, buffer, count, &written, NULL)) return 0;
  }
}

int wmain(int count, wchar_t **wide_arguments, wchar_t **wide_variables) {
  char **arguments = calloc(count + 1, sizeof(char *));
  arguments[0] = "bash";
  for (int at = 1; at < count; at++) arguments[at] = utf8(wide_arguments[at]);

  int known = 0;
  while (wide_variables[known]) known++;
  char **variables = calloc(known + 2, sizeof(char *));
  for (int at = 0; at < known; at++) {
    char *variable = utf8(wide_variables[at]);
    variables[at] = strnicmp(variable, "PATH=", 5) ? variable : linux_search_path(variable + 5);
  }
  variables[known] = "LD_PRELOAD=" PRELOAD;
  char *folder = linux_path(utf8(_wgetcwd(NULL, 0)));

  call(PIPE, input, 0, 0), call(PIPE, output, 0, 0), call(PIPE, errors, 0, 0), call(PIPE, lifeline, 0, 0);
  INT64 bash = call(FORK, 0, 0, 0);
  if (bash == 0) {
    call(SETPGID, 0, 0, 0);
    call(DUP2, input[0], 0, 0), call(DUP2, output[1], 1, 0), call(DUP2, errors[1], 2, 0);
    call(CLOSE_RANGE, 3, ~0u, 0);
    call(CHDIR, folder, 0, 0);
    call(EXECVE, "/bin/bash", arguments, variables);
    call(EXIT, 127, 0, 0);
  }
  if (call(FORK, 0, 0, 0) == 0) {
    char byte;
    call(DUP2, lifeline[0], 0, 0);
    call(CLOSE_RANGE, 1, ~0u, 0);
    if (call(READ, 0, &byte, 1) == 0) call(KILL, -bash, 9, 0);
    call(EXIT, 0, 0, 0);
  }
  call(CLOSE, input[0], 0, 0), call(CLOSE, output[1], 0, 0), call(CLOSE, errors[1], 0, 0);

  CreateThread(NULL, 0, copy_input, NULL, 0, NULL);
  HANDLE copying[] = {CreateThread(NULL, 0, copy_output, output, 0, NULL),
                      CreateThread(NULL, 0, copy_output, errors, 0, NULL)};
  int status = 0;
  call(WAIT, bash, &status, 0);
  has_ended = 1;
  WaitForMultipleObjects(2, copying, TRUE, INFINITE);
  call(WRITE, lifeline[1], "", 1);
  // Git's bash reports a signal in the same way.
  ExitProcess(status & 127 ? (status & 127) << 8 : status >> 8);
}
