/* Runs vclass on the system's libpython, apart from whatever Python environment the user has. */
#include <Python.h>

static const char *START =
    "import os, runpy, site, sys\n"
    "sys.executable = os.path.realpath('/proc/self/exe')\n"
    "root = os.path.join(os.path.dirname(os.path.dirname(sys.executable)), 'lib', 'vclass')\n"
    "sys.path.append(os.path.join(root, 'app'))\n"
    "site.addsitedir(os.path.join(root, 'app_packages'))\n"
    /* Users cannot write under /usr, so compiled modules go to their cache. */
    "cache = os.environ.get('XDG_CACHE_HOME') or os.path.expanduser('~/.cache')\n"
    "sys.pycache_prefix = os.path.join(cache, 'vclass', 'pycache')\n"
    "runpy.run_module(os.environ.get('BRIEFCASE_MAIN_MODULE', 'vclass'), run_name='__main__', alter_sys=True)\n";

static void check(PyStatus status) {
    if (PyStatus_Exception(status)) Py_ExitStatusException(status);
}

int main(int argc, char **argv) {
    PyPreConfig before;
    PyPreConfig_InitIsolatedConfig(&before);
    before.utf8_mode = 1;
    before.configure_locale = 1;
    check(Py_PreInitialize(&before));

    PyConfig config;
    PyConfig_InitIsolatedConfig(&config);
    config.site_import = 0;
    config.install_signal_handlers = 1;
    check(PyConfig_SetBytesString(&config, &config.home, "/usr"));
    check(PyConfig_SetBytesString(&config, &config.run_command, START));
    check(PyConfig_SetBytesArgv(&config, argc, argv));
    check(Py_InitializeFromConfig(&config));
    PyConfig_Clear(&config);
    return Py_RunMain();
}
