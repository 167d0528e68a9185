// Loaded as a profiler into the .NET programs that `jitsql record` runs. The runtime does that before the JIT reads its
// settings, so it can name a file for this process alone. Then it has the threads compile in turn.
// The interfaces are those of the runtime's corprof.idl, which mingw lacks; they are called by slot.
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <shellapi.h>
#include <stdio.h>

#include "cli/record/hook/hook.h"

enum { QUERY_INTERFACE, ADD_REF, RELEASE, CREATE_INSTANCE };  // IClassFactory
enum { SET_EVENT_MASK = 16, MONITOR_JIT_COMPILATION = 0x20 }; // ICorProfilerInfo
enum { INITIALIZE = 3, JIT_STARTED = 23, JIT_FINISHED, DYNAMIC_JIT_STARTED = 92, DYNAMIC_JIT_FINISHED, SLOTS };
enum { LONGEST_TURN_MS = 3000, LONGEST_NAME = 4 * MAX_PATH };

static const GUID callback2 = {0x8A8CC829, 0xCCF2, 0x49FE, {0xBB, 0xAE, 0x0F, 0x02, 0x22, 0x28, 0x07, 0x1A}};
static const GUID callback8 = {0x5BED9B15, 0xC079, 0x4D47, {0xBF, 0xE2, 0x21, 0x5A, 0x14, 0x0C, 0x07, 0xE0}};

typedef void Method(void);
typedef struct {
  Method **methods;
} Object;

static struct {
  SRWLOCK lock;
  CONDITION_VARIABLE has_ended;
  DWORD thread;
  int depth; // a compilation may run code that needs another
} turn;

// A compilation that throws is never said to finish, and one may wait for another thread. So a long turn is cut short.
static HRESULT begin_turn(void) {
  AcquireSRWLockExclusive(&turn.lock);
  while (turn.depth && turn.thread != GetCurrentThreadId()) {
    DWORD holder = turn.thread;
    if (!SleepConditionVariableSRW(&turn.has_ended, &turn.lock, LONGEST_TURN_MS, 0) && turn.thread == holder)
      turn.depth = 0;
  }
  turn.thread = GetCurrentThreadId();
  turn.depth++;
  ReleaseSRWLockExclusive(&turn.lock);
  return S_OK;
}

static HRESULT end_turn(void) {
  AcquireSRWLockExclusive(&turn.lock);
  if (turn.depth && turn.thread == GetCurrentThreadId() && !--turn.depth) WakeAllConditionVariable(&turn.has_ended);
  ReleaseSRWLockExclusive(&turn.lock);
  return S_OK;
}

// Keeps the NUL at its end. Empty if it does not fit.
static Text narrow(const wchar_t *wide, char *text, size_t capacity) {
  return (Text){text,
                capacity ? (size_t)WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, (int)capacity, NULL, NULL) : 0};
}

static Text read_variable(const wchar_t *name, char text[LONGEST_NAME]) {
  wchar_t wide[LONGEST_NAME] = L"";
  GetEnvironmentVariableW(name, wide, LONGEST_NAME);
  return text_of(narrow(wide, text, LONGEST_NAME).length ? text : "");
}

static Text read_own_words(char *text, size_t capacity) {
  int count = 0;
  wchar_t **words = CommandLineToArgvW(GetCommandLineW(), &count);
  size_t length = 0;
  for (int i = 0; i < count; i++) length += narrow(words[i], text + length, capacity - length).length;
  LocalFree(words);
  return (Text){text, length};
}

static bool choose_own_file(void) {
  wchar_t wide[LONGEST_NAME];
  char texts[2][LONGEST_NAME];
  char words[4 * LONGEST_NAME];
  Text folder = read_variable(L"" FOLDER_VARIABLE, texts[0]);
  Text name = name_program(read_own_words(words, sizeof words), read_variable(L"" SDK_VARIABLE, texts[1]));
  if (!name.data) return SetEnvironmentVariableW(L"DOTNET_JitStdOutFile", L"NUL");
  for (int number = 1; folder.length; number++) {
    char path[LONGEST_NAME];
    (void)snprintf(path, sizeof path, OWN_FILE_FORMAT, (int)folder.length, folder.data, TEXT_ARGS(name), number);
    MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, LONGEST_NAME);
    HANDLE file = CreateFileW(wide, GENERIC_WRITE, 0, NULL, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, NULL);
    if (file != INVALID_HANDLE_VALUE)
      return CloseHandle(file) && SetEnvironmentVariableW(L"DOTNET_JitStdOutFile", wide);
    if (GetLastError() != ERROR_FILE_EXISTS) break;
  }
  return false;
}

// The runtime's object has one table for all versions of its interface.
static HRESULT initialize(Object *self, Object *runtime) {
  if (!choose_own_file()) return E_FAIL;
  return ((HRESULT(*)(Object *, DWORD))runtime->methods[SET_EVENT_MASK])(runtime, MONITOR_JIT_COMPILATION);
}

static HRESULT query_interface(Object *self, const GUID *wanted, Object **result) {
  *result = IsEqualGUID(wanted, &callback2) || IsEqualGUID(wanted, &callback8) ? self : NULL;
  return *result ? S_OK : E_NOINTERFACE;
}

// Of any other method. On a 64-bit target it need not know the arguments. A failure changes nothing that the JIT does.
static HRESULT decline(void) {
  return E_NOTIMPL;
}

static HRESULT create_profiler(Object *factory, Object *outer, const GUID *wanted, Object **result) {
  static Method *methods[SLOTS];
  static Object profiler = {methods};
  for (size_t i = 0; i < SLOTS; i++) methods[i] = (Method *)decline;
  methods[QUERY_INTERFACE] = (Method *)query_interface;
  methods[INITIALIZE] = (Method *)initialize;
  methods[JIT_STARTED] = methods[DYNAMIC_JIT_STARTED] = (Method *)begin_turn;
  methods[JIT_FINISHED] = methods[DYNAMIC_JIT_FINISHED] = (Method *)end_turn;
  return query_interface(&profiler, wanted, result);
}

__declspec(dllexport) HRESULT DllGetClassObject(const GUID *class, const GUID *wanted, void **result) {
  static Method *methods[] = {(Method *)decline, (Method *)decline,
                              (Method *)decline, [CREATE_INSTANCE] = (Method *)create_profiler, (Method *)decline};
  static Object factory = {methods};
  *result = &factory;
  return S_OK;
}
