#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct slot {
  void *target;
  const char *soname;
  char name[];
};

/* Having no driver, or an older one, is normal: its functions then return a CUresult. */
static int no_driver(void) { return 100; /* CUDA_ERROR_NO_DEVICE */ }
static int not_in_driver(void) { return 801; /* CUDA_ERROR_NOT_SUPPORTED */ }

/* cuDNN opens its parts by name, and would take them from LD_LIBRARY_PATH unless they are loaded already. */
static void load_parts_beside(void *cudnn) {
  /* Each after those that it links. */
  static const char *const parts[] = {"libcublasLt.so.??", "libnvrtc.so.??", "libcudnn_graph.so.?",
                                      "libcudnn_ops.so.?", "libcudnn_*.so.?"};
  char folder[PATH_MAX];
  struct dirent **entries;
  if (dlinfo(cudnn, RTLD_DI_ORIGIN, folder) != 0) return;
  int count = scandir(folder, &entries, NULL, alphasort);
  for (size_t part = 0; part < sizeof parts / sizeof *parts; ++part) {
    for (int entry = 0; entry < count; ++entry) {
      if (fnmatch(parts[part], entries[entry]->d_name, 0) != 0) continue;
      char path[PATH_MAX + NAME_MAX + 2];
      snprintf(path, sizeof path, "%s/%s", folder, entries[entry]->d_name);
      dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    }
  }
  for (int entry = 0; entry < count; ++entry) free(entries[entry]);
  if (count >= 0) free(entries);
}

__attribute__((visibility("hidden"))) void *tfconda_resolve(struct slot *slot) {
  static bool has_cudnn_parts;
  void *library = dlopen(slot->soname, RTLD_LAZY | RTLD_LOCAL);
  if (library && fnmatch("libcudnn.so.*", slot->soname, 0) == 0 && getenv("LD_LIBRARY_PATH") &&
      !__atomic_load_n(&has_cudnn_parts, __ATOMIC_ACQUIRE)) {
    load_parts_beside(library);
    __atomic_store_n(&has_cudnn_parts, true, __ATOMIC_RELEASE);
  }
  void *target = library ? dlsym(library, slot->name) : NULL;
  if (!target && strcmp(slot->soname, "libcuda.so.1") == 0) {
    target = library ? (void *)not_in_driver : (void *)no_driver;
  }
  if (!target) {
    fprintf(stderr,
            "TensorFlow could not load %s from %s: %s. Reinstall tensorflow-gpu, which brings "
            "that library.\n",
            slot->name, slot->soname, dlerror());
    abort();
  }
  __atomic_store_n(&slot->target, target, __ATOMIC_RELEASE);
  return target;
}
