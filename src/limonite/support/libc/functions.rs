//! Functions.

use core::ffi::{c_char, c_int, c_long, c_short, c_uint, c_ulong, c_void};

use crate::types::*;

type ThreadStart = extern "C" fn(*mut c_void) -> *mut c_void;
type KeyDestructor = unsafe extern "C" fn(*mut c_void);

// Memory
unsafe extern "C" {
    pub fn calloc(count: size_t, size: size_t) -> *mut c_void;
    pub fn free(block: *mut c_void);
    pub fn malloc(size: size_t) -> *mut c_void;
    pub fn memcpy(to: *mut c_void, from: *const c_void, size: size_t) -> *mut c_void;
    pub fn mmap64(
        address: *mut c_void,
        size: size_t,
        protection: c_int,
        flags: c_int,
        fd: c_int,
        offset: off64_t,
    ) -> *mut c_void;
    pub fn mprotect(address: *mut c_void, size: size_t, protection: c_int) -> c_int;
    pub fn munmap(address: *mut c_void, size: size_t) -> c_int;
    pub fn posix_memalign(block: *mut *mut c_void, align: size_t, size: size_t) -> c_int;
    pub fn realloc(block: *mut c_void, size: size_t) -> *mut c_void;
    pub fn strnlen(text: *const c_char, limit: size_t) -> size_t;
}

// Descriptors
unsafe extern "C" {
    pub fn close(fd: c_int) -> c_int;
    pub fn dup(fd: c_int) -> c_int;
    pub fn dup2(from: c_int, to: c_int) -> c_int;
    pub fn fcntl(fd: c_int, command: c_int, ...) -> c_int;
    pub fn fdatasync(fd: c_int) -> c_int;
    pub fn flock(fd: c_int, operation: c_int) -> c_int;
    pub fn fsync(fd: c_int) -> c_int;
    pub fn ftruncate64(fd: c_int, size: off64_t) -> c_int;
    pub fn ioctl(fd: c_int, request: c_ulong, ...) -> c_int;
    pub fn isatty(fd: c_int) -> c_int;
    pub fn lseek64(fd: c_int, offset: off64_t, whence: c_int) -> off64_t;
    pub fn pipe2(fds: *mut c_int, flags: c_int) -> c_int;
    pub fn poll(fds: *mut pollfd, count: nfds_t, timeout: c_int) -> c_int;
    pub fn pread64(fd: c_int, buffer: *mut c_void, size: size_t, offset: off64_t) -> ssize_t;
    pub fn preadv(fd: c_int, buffers: *const iovec, count: c_int, offset: off_t) -> ssize_t;
    pub fn pwrite64(fd: c_int, buffer: *const c_void, size: size_t, offset: off64_t) -> ssize_t;
    pub fn pwritev(fd: c_int, buffers: *const iovec, count: c_int, offset: off_t) -> ssize_t;
    pub fn read(fd: c_int, buffer: *mut c_void, size: size_t) -> ssize_t;
    pub fn readv(fd: c_int, buffers: *const iovec, count: c_int) -> ssize_t;
    pub fn sendfile64(to: c_int, from: c_int, offset: *mut off64_t, size: size_t) -> ssize_t;
    pub fn splice(
        from: c_int,
        from_offset: *mut loff_t,
        to: c_int,
        to_offset: *mut loff_t,
        size: size_t,
        flags: c_uint,
    ) -> ssize_t;
    pub fn write(fd: c_int, buffer: *const c_void, size: size_t) -> ssize_t;
    pub fn writev(fd: c_int, buffers: *const iovec, count: c_int) -> ssize_t;
}

// Files and directories
unsafe extern "C" {
    pub fn chdir(path: *const c_char) -> c_int;
    pub fn chmod(path: *const c_char, mode: mode_t) -> c_int;
    pub fn chown(path: *const c_char, owner: uid_t, group: gid_t) -> c_int;
    pub fn chroot(path: *const c_char) -> c_int;
    pub fn closedir(directory: *mut DIR) -> c_int;
    pub fn dirfd(directory: *mut DIR) -> c_int;
    pub fn fchmod(fd: c_int, mode: mode_t) -> c_int;
    pub fn fchown(fd: c_int, owner: uid_t, group: gid_t) -> c_int;
    pub fn fdopendir(fd: c_int) -> *mut DIR;
    pub fn fstat64(fd: c_int, status: *mut stat64) -> c_int;
    pub fn fstatat64(at: c_int, path: *const c_char, status: *mut stat64, flags: c_int) -> c_int;
    pub fn futimens(fd: c_int, times: *const timespec) -> c_int;
    pub fn getcwd(buffer: *mut c_char, size: size_t) -> *mut c_char;
    pub fn lchown(path: *const c_char, owner: uid_t, group: gid_t) -> c_int;
    pub fn linkat(
        from_at: c_int,
        from: *const c_char,
        to_at: c_int,
        to: *const c_char,
        flags: c_int,
    ) -> c_int;
    pub fn lstat64(path: *const c_char, status: *mut stat64) -> c_int;
    pub fn mkdir(path: *const c_char, mode: mode_t) -> c_int;
    pub fn mkfifo(path: *const c_char, mode: mode_t) -> c_int;
    pub fn open64(path: *const c_char, flags: c_int, ...) -> c_int;
    pub fn openat64(at: c_int, path: *const c_char, flags: c_int, ...) -> c_int;
    pub fn opendir(path: *const c_char) -> *mut DIR;
    pub fn readdir64(directory: *mut DIR) -> *mut dirent64;
    pub fn readlink(path: *const c_char, buffer: *mut c_char, size: size_t) -> ssize_t;
    pub fn realpath(path: *const c_char, resolved: *mut c_char) -> *mut c_char;
    pub fn rename(from: *const c_char, to: *const c_char) -> c_int;
    pub fn rmdir(path: *const c_char) -> c_int;
    pub fn stat64(path: *const c_char, status: *mut stat64) -> c_int;
    pub fn statx(
        at: c_int,
        path: *const c_char,
        flags: c_int,
        mask: c_uint,
        status: *mut statx,
    ) -> c_int;
    pub fn symlink(target: *const c_char, link: *const c_char) -> c_int;
    pub fn unlink(path: *const c_char) -> c_int;
    pub fn unlinkat(at: c_int, path: *const c_char, flags: c_int) -> c_int;
    pub fn utimensat(at: c_int, path: *const c_char, times: *const timespec, flags: c_int) -> c_int;
}

// Sockets
unsafe extern "C" {
    pub fn accept4(fd: c_int, address: *mut sockaddr, size: *mut socklen_t, flags: c_int) -> c_int;
    pub fn bind(fd: c_int, address: *const sockaddr, size: socklen_t) -> c_int;
    pub fn connect(fd: c_int, address: *const sockaddr, size: socklen_t) -> c_int;
    pub fn freeaddrinfo(list: *mut addrinfo);
    pub fn gai_strerror(code: c_int) -> *const c_char;
    pub fn getaddrinfo(
        host: *const c_char,
        service: *const c_char,
        hints: *const addrinfo,
        list: *mut *mut addrinfo,
    ) -> c_int;
    pub fn gethostname(buffer: *mut c_char, size: size_t) -> c_int;
    pub fn getpeername(fd: c_int, address: *mut sockaddr, size: *mut socklen_t) -> c_int;
    pub fn getsockname(fd: c_int, address: *mut sockaddr, size: *mut socklen_t) -> c_int;
    pub fn getsockopt(
        fd: c_int,
        level: c_int,
        name: c_int,
        value: *mut c_void,
        size: *mut socklen_t,
    ) -> c_int;
    pub fn listen(fd: c_int, backlog: c_int) -> c_int;
    pub fn recv(fd: c_int, buffer: *mut c_void, size: size_t, flags: c_int) -> ssize_t;
    pub fn recvfrom(
        fd: c_int,
        buffer: *mut c_void,
        size: size_t,
        flags: c_int,
        address: *mut sockaddr,
        address_size: *mut socklen_t,
    ) -> ssize_t;
    pub fn recvmsg(fd: c_int, message: *mut msghdr, flags: c_int) -> ssize_t;
    #[link_name = "__res_init"]
    pub fn res_init() -> c_int;
    pub fn send(fd: c_int, buffer: *const c_void, size: size_t, flags: c_int) -> ssize_t;
    pub fn sendmsg(fd: c_int, message: *const msghdr, flags: c_int) -> ssize_t;
    pub fn sendto(
        fd: c_int,
        buffer: *const c_void,
        size: size_t,
        flags: c_int,
        address: *const sockaddr,
        address_size: socklen_t,
    ) -> ssize_t;
    pub fn setsockopt(
        fd: c_int,
        level: c_int,
        name: c_int,
        value: *const c_void,
        size: socklen_t,
    ) -> c_int;
    pub fn shutdown(fd: c_int, how: c_int) -> c_int;
    pub fn socket(domain: c_int, kind: c_int, protocol: c_int) -> c_int;
    pub fn socketpair(domain: c_int, kind: c_int, protocol: c_int, fds: *mut c_int) -> c_int;
}

// Processes
unsafe extern "C" {
    pub fn _exit(status: c_int) -> !;
    pub fn abort() -> !;
    pub fn execvp(file: *const c_char, arguments: *const *const c_char) -> c_int;
    pub fn exit(status: c_int) -> !;
    pub fn fork() -> pid_t;
    pub fn getpid() -> pid_t;
    pub fn getppid() -> pid_t;
    pub fn getuid() -> uid_t;
    pub fn posix_spawn_file_actions_adddup2(
        actions: *mut posix_spawn_file_actions_t,
        from: c_int,
        to: c_int,
    ) -> c_int;
    pub fn posix_spawn_file_actions_destroy(actions: *mut posix_spawn_file_actions_t) -> c_int;
    pub fn posix_spawn_file_actions_init(actions: *mut posix_spawn_file_actions_t) -> c_int;
    pub fn posix_spawnattr_destroy(attributes: *mut posix_spawnattr_t) -> c_int;
    pub fn posix_spawnattr_init(attributes: *mut posix_spawnattr_t) -> c_int;
    pub fn posix_spawnattr_setflags(attributes: *mut posix_spawnattr_t, flags: c_short) -> c_int;
    pub fn posix_spawnattr_setpgroup(attributes: *mut posix_spawnattr_t, group: pid_t) -> c_int;
    pub fn posix_spawnattr_setsigdefault(
        attributes: *mut posix_spawnattr_t,
        signals: *const sigset_t,
    ) -> c_int;
    pub fn posix_spawnp(
        pid: *mut pid_t,
        file: *const c_char,
        actions: *const posix_spawn_file_actions_t,
        attributes: *const posix_spawnattr_t,
        arguments: *const *mut c_char,
        environment: *const *mut c_char,
    ) -> c_int;
    pub fn setgid(group: gid_t) -> c_int;
    pub fn setgroups(count: size_t, groups: *const gid_t) -> c_int;
    pub fn setpgid(pid: pid_t, group: pid_t) -> c_int;
    pub fn setsid() -> pid_t;
    pub fn setuid(user: uid_t) -> c_int;
    pub fn waitid(kind: idtype_t, id: id_t, info: *mut siginfo_t, options: c_int) -> c_int;
    pub fn waitpid(pid: pid_t, status: *mut c_int, options: c_int) -> pid_t;
}

// Signals
unsafe extern "C" {
    pub fn kill(pid: pid_t, signal: c_int) -> c_int;
    pub fn pause() -> c_int;
    pub fn sigaction(signal: c_int, action: *const sigaction, old: *mut sigaction) -> c_int;
    pub fn sigaddset(set: *mut sigset_t, signal: c_int) -> c_int;
    pub fn sigaltstack(stack: *const stack_t, old: *mut stack_t) -> c_int;
    pub fn sigemptyset(set: *mut sigset_t) -> c_int;
    pub fn signal(signal: c_int, handler: sighandler_t) -> sighandler_t;
}

// Threads and clocks
unsafe extern "C" {
    pub fn clock_gettime(clock: clockid_t, time: *mut timespec) -> c_int;
    pub fn clock_nanosleep(
        clock: clockid_t,
        flags: c_int,
        time: *const timespec,
        left: *mut timespec,
    ) -> c_int;
    pub fn pthread_attr_destroy(attributes: *mut pthread_attr_t) -> c_int;
    pub fn pthread_attr_getguardsize(attributes: *const pthread_attr_t, size: *mut size_t) -> c_int;
    pub fn pthread_attr_getstack(
        attributes: *const pthread_attr_t,
        base: *mut *mut c_void,
        size: *mut size_t,
    ) -> c_int;
    pub fn pthread_attr_init(attributes: *mut pthread_attr_t) -> c_int;
    pub fn pthread_attr_setstacksize(attributes: *mut pthread_attr_t, size: size_t) -> c_int;
    pub fn pthread_create(
        thread: *mut pthread_t,
        attributes: *const pthread_attr_t,
        start: ThreadStart,
        argument: *mut c_void,
    ) -> c_int;
    pub fn pthread_detach(thread: pthread_t) -> c_int;
    pub fn pthread_getattr_np(thread: pthread_t, attributes: *mut pthread_attr_t) -> c_int;
    pub fn pthread_join(thread: pthread_t, result: *mut *mut c_void) -> c_int;
    pub fn pthread_key_create(key: *mut pthread_key_t, destructor: Option<KeyDestructor>) -> c_int;
    pub fn pthread_key_delete(key: pthread_key_t) -> c_int;
    pub fn pthread_self() -> pthread_t;
    pub fn pthread_setname_np(thread: pthread_t, name: *const c_char) -> c_int;
    pub fn pthread_setspecific(key: pthread_key_t, value: *const c_void) -> c_int;
    pub fn sched_getaffinity(pid: pid_t, size: size_t, cpus: *mut cpu_set_t) -> c_int;
    pub fn sched_yield() -> c_int;
}

// The environment and the system
unsafe extern "C" {
    pub fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
    pub fn getauxval(kind: c_ulong) -> c_ulong;
    pub fn getenv(name: *const c_char) -> *mut c_char;
    pub fn getpwuid_r(
        user: uid_t,
        entry: *mut passwd,
        buffer: *mut c_char,
        size: size_t,
        result: *mut *mut passwd,
    ) -> c_int;
    pub fn setenv(name: *const c_char, value: *const c_char, overwrite: c_int) -> c_int;
    pub fn syscall(number: c_long, ...) -> c_long;
    pub fn sysconf(name: c_int) -> c_long;
    pub fn unsetenv(name: *const c_char) -> c_int;
}
