#include "host/core/base/real_path.h"

#include <filesystem>

namespace pragmatte {
namespace {

namespace fs = std::filesystem;

/// The kernel's limit, which ends a circle of links.
constexpr int most_links = 40;

/// std::filesystem::weakly_canonical stops following links at the first missing folder, though `..` may leave it.
void walk(fs::path& place, const fs::path& path, int& links)
{
    for (const fs::path& name : path) {
        if (name == "..") {
            place = place.parent_path();
        } else if (!name.empty() && name != ".") {
            std::error_code no_link;
            const fs::path target = fs::read_symlink(place / name, no_link);
            if (no_link || ++links > most_links)
                place /= name;
            else
                walk(place, target, links);
        }
    }
}

} // namespace

std::string real_path(const std::string& path)
{
    std::error_code ignored;
    fs::path place = path.starts_with('/') ? fs::path() : fs::current_path(ignored);
    int links = 0;
    walk(place, path, links);
    return place;
}

std::string in_real_folder(const std::string& path)
{
    const fs::path whole(path);
    return real_path(whole.parent_path()) / whole.filename();
}

} // namespace pragmatte
