// What stands in a bundle's two `bin` folders under each program's name. It is linked statically, and starts the real
// program from lib/pragmatte/libexec through the dynamic loader. The search path is an argument of the loader and not
// a variable, so the system's programs that Pragmatte starts do not inherit it.
//
// The system's drivers load into our process. One that was built for a newer system than the bundle needs that
// system's C and C++ libraries, while an older system's are too old for us. So of each, the newer is used.
#include <sys/auxv.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <system_error>
#include <vector>

namespace {

namespace fs = std::filesystem;

constexpr const char* system_loader = "/lib64/ld-linux-x86-64.so.2";

/// Empty if there is no such file.
std::string content_of(const fs::path& file)
{
    std::ostringstream content;
    content << std::ifstream(file, std::ios::binary).rdbuf();
    return content.str();
}

/// From the text that a loader prints for `--version`. Empty for musl, and for glibc before 2.33.
std::string glibc_version(const fs::path& loader)
{
    const std::string content = content_of(loader), mark = " release version ";
    const std::size_t at = content.find(mark);
    if (at == std::string::npos)
        return {};
    const std::size_t start = at + mark.size();
    return content.substr(start, content.find_first_not_of("0123456789.", start) - start);
}

bool is_newer(const std::string& version, const std::string& than)
{
    return strverscmp(version.c_str(), than.c_str()) > 0;
}

/// The libraries that both the bundle and OpenGL drivers use, where the system's are newer. A library's version is in
/// the name of the file that its soname links to.
std::string newer_system_libraries(const fs::path& bundled)
{
    std::string list;
    for (const std::string name : {"libstdc++.so.6", "libz.so.1", "libzstd.so.1", "liblzma.so.5", "libtinfo.so.6"}) {
        for (const fs::path folder : {"/lib/x86_64-linux-gnu", "/lib64"}) {
            std::error_code missing;
            const fs::path ours = fs::canonical(bundled / name, missing).filename();
            const fs::path theirs = fs::canonical(folder / name, missing).filename();
            if (ours.empty() || !is_newer(theirs, ours))
                continue;
            list += (folder / name).string() + ':';
            // It has no version in its name, and comes from the same compiler.
            if (name == "libstdc++.so.6")
                list += (folder / "libgcc_s.so.1").string() + ':';
            break;
        }
    }
    return list;
}

/// The loader and its options. `$ORIGIN` is libexec; an absolute path would not survive a colon in a folder's name.
std::vector<std::string> loader_command(const fs::path& private_folder, const std::string& program)
{
    const fs::path own_loader = private_folder / "glibc/ld-linux-x86-64.so.2";
    const bool may_borrow = std::getenv("PRAGMATTE_OWN_LIBRARIES") == nullptr;
    const bool borrows_glibc = may_borrow && is_newer(glibc_version(system_loader), glibc_version(own_loader));

    std::string path = borrows_glibc ? "" : "$ORIGIN/../glibc:";
    path += "$ORIGIN/..:$ORIGIN/../libraries";
    // The option replaces this variable, which is how containers and module systems say where the driver is.
    if (const char* users = std::getenv("LD_LIBRARY_PATH"); users && *users)
        path += std::string(":") + users;
    // After the system's cache our loader tries Debian's folders, but not the one that other systems use.
    if (!borrows_glibc && content_of("/etc/ld.so.cache").find("libcuda.so.1") == std::string::npos)
        path += ":/usr/lib64";

    std::vector<std::string> command{borrows_glibc ? system_loader : own_loader.string(), "--library-path", path};
    if (may_borrow && program == "pragmatte-editor")
        command.insert(command.end(), {"--preload", newer_system_libraries(private_folder / "libraries")});
    return command;
}

[[noreturn]] void launch(char** arguments, int count)
{
    // The kernel's record of the path that was run, which needs neither /proc nor a search of the PATH.
    const fs::path self = fs::canonical(reinterpret_cast<const char*>(getauxval(AT_EXECFN))); // NOLINT(*-int-to-ptr)
    const fs::path above = self.parent_path().parent_path();
    const fs::path private_folder = fs::exists(above / "glibc") ? above : above / "lib/pragmatte";

    std::vector<std::string> command = loader_command(private_folder, self.filename());
    command.insert(command.end(), {"--argv0", self, private_folder / "libexec" / self.filename()});
    command.insert(command.end(), arguments + 1, arguments + count);
    std::vector<char*> words;
    words.reserve(command.size() + 1);
    for (std::string& word : command)
        words.push_back(word.data());
    words.push_back(nullptr);
    execv(words[0], words.data());
    throw std::system_error(errno, std::generic_category(), command[0]);
}

} // namespace

int main(int count, char** arguments)
{
    try {
        launch(arguments, count);
    } catch (const std::exception& problem) {
        std::fprintf(stderr, "Error: cannot start, as this program is not in a whole bundle: %s\n", problem.what());
        return 1;
    }
}
