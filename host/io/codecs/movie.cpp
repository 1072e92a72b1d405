#include "host/io/codecs/movie.h"

#include "host/core/base/error.h"
#include "host/core/base/process.h"

#include <fmt/core.h>

namespace pragmatte {
namespace {

void open_movie(ImageFile& file)
{
    file.decode = [stream = probe_movie(file.path, file.header), identity = file.identity](const ReadJob& job) {
        unpack_frame(stream.planes, decode_frame(stream, identity, job.frame - 1, job.cancellation)->data(), job);
    };
}

const bool registered = register_codec({.extensions = {"avi", "m4v", "mkv", "mov", "mp4", "mxf", "webm"},
                                        .is_movie = true,
                                        .open = open_movie,
                                        .layout = movie_layout,
                                        .create = create_movie});

} // namespace

std::vector<std::string> input_arguments(const std::string& path)
{
    return {"-protocol_whitelist", "file", "-format_whitelist", "avi,matroska,mov,mxf", "-i", "file:" + path};
}

void require_program(const std::string& name)
{
    if (!find_program(name))
        throw Error(fmt::format("movies need the program {}, which is not on the PATH; install ffmpeg", name));
}

std::string first_complaint(std::string_view errors)
{
    errors = errors.substr(0, errors.find('\n'));
    if (const std::size_t end = errors.find("] "); errors.starts_with('[') && end != std::string_view::npos)
        errors.remove_prefix(end + 2);
    return errors.empty() ? "ffmpeg gave no reason" : std::string(errors);
}

} // namespace pragmatte
