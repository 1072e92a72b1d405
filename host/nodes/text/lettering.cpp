#include "host/nodes/text/lettering.h"

#include "host/core/base/error.h"
#include "host/core/base/files.h"

#include <fmt/core.h>
#include <ft2build.h>
#include <hb.h>
#include FT_FREETYPE_H
#include FT_OUTLINE_H

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <sstream>
#include <type_traits>
#include <vector>

namespace pragmatte {
namespace {

constexpr std::size_t most_text_bytes = 100'000;
constexpr double largest_size = 16384;
/// FreeType's coordinates are in 64ths of a pixel.
constexpr double subpixels = 64;

template <auto Release>
struct Releaser {
    template <class T>
    void operator()(T* resource) const
    {
        Release(resource);
    }
};

template <class T, auto Release>
using Owned = std::unique_ptr<T, Releaser<Release>>;

Owned<FT_LibraryRec_, FT_Done_FreeType> open_freetype()
{
    FT_Library library = nullptr;
    if (FT_Init_FreeType(&library) != 0)
        throw std::bad_alloc();
    return Owned<FT_LibraryRec_, FT_Done_FreeType>(library);
}

/// An FT_Outline that owns its arrays.
struct Outline {
    std::vector<FT_Vector> points;
    std::vector<std::remove_pointer_t<decltype(FT_Outline::tags)>> tags;
    std::vector<std::remove_pointer_t<decltype(FT_Outline::contours)>> contours;
    int flags = 0;

    FT_Outline view()
    {
        return {static_cast<decltype(FT_Outline::n_contours)>(contours.size()),
                static_cast<decltype(FT_Outline::n_points)>(points.size()),
                points.data(),
                tags.data(),
                contours.data(),
                flags};
    }
};

/// In font units.
struct PlacedGlyph {
    unsigned id;
    double x;
    double y;
};

class Font {
public:
    explicit Font(const std::string& path)
    {
        FT_Face face = nullptr;
        const bool opened = FT_New_Face(library_.get(), path.c_str(), 0, &face) == 0;
        face_.reset(face);
        if (!opened || !FT_IS_SCALABLE(face))
            throw Error(fmt::format("cannot read the font \"{}\": {}", path,
                                    std::filesystem::exists(path) ? "it is no TrueType or OpenType font"
                                                                  : "there is no such file"));
        const Owned<hb_blob_t, hb_blob_destroy> blob(hb_blob_create_from_file(path.c_str()));
        const Owned<hb_face_t, hb_face_destroy> tables(hb_face_create(blob.get(), 0));
        shaper_.reset(hb_font_create(tables.get()));
    }

    const FT_FaceRec& face() const { return *face_; }

    /// Appends a line's glyphs, and returns its width. Digits have one width, so a frame counter does not jitter.
    double shape(const std::string& line, double baseline, std::vector<PlacedGlyph>& glyphs) const
    {
        const Owned<hb_buffer_t, hb_buffer_destroy> buffer(hb_buffer_create());
        hb_buffer_add_utf8(buffer.get(), line.data(), static_cast<int>(line.size()), 0, -1);
        hb_buffer_set_language(buffer.get(), hb_language_from_string("und", -1));
        hb_buffer_guess_segment_properties(buffer.get());
        const hb_feature_t tabular{HB_TAG('t', 'n', 'u', 'm'), 1, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END};
        hb_shape(shaper_.get(), buffer.get(), &tabular, 1);
        unsigned count = 0;
        const hb_glyph_info_t* ids = hb_buffer_get_glyph_infos(buffer.get(), &count);
        const hb_glyph_position_t* moves = hb_buffer_get_glyph_positions(buffer.get(), nullptr);
        double pen = 0;
        for (unsigned index = 0; index < count; ++index) {
            glyphs.push_back({ids[index].codepoint, pen + moves[index].x_offset, baseline + moves[index].y_offset});
            pen += moves[index].x_advance;
        }
        return pen;
    }

    Outline outline(unsigned id) const
    {
        if (FT_Load_Glyph(face_.get(), id, FT_LOAD_NO_SCALE) != 0)
            return {};
        const FT_Outline& loaded = face_->glyph->outline;
        return {{loaded.points, loaded.points + loaded.n_points},
                {loaded.tags, loaded.tags + loaded.n_points},
                {loaded.contours, loaded.contours + loaded.n_contours},
                loaded.flags & ~FT_OUTLINE_OWNER};
    }

private:
    Owned<FT_LibraryRec_, FT_Done_FreeType> library_ = open_freetype();
    Owned<FT_FaceRec_, FT_Done_Face> face_;
    Owned<hb_font_t, hb_font_destroy> shaper_;
};

Box box_of(Outline& outline)
{
    const FT_Outline view = outline.view();
    FT_BBox ends;
    FT_Outline_Get_CBox(&view, &ends);
    return Box::around(ends.xMin / subpixels, ends.yMin / subpixels, ends.xMax / subpixels, ends.yMax / subpixels);
}

/// Adds the part of an outline that lies in `part` to the coverage of `region`.
void fill_outline(FT_Library library, Outline& outline, const Box& part, const Box& region, std::uint8_t* coverage)
{
    std::vector<std::uint8_t> bytes(part.area());
    FT_Bitmap bitmap{};
    bitmap.rows = part.height();
    bitmap.width = part.width();
    bitmap.pitch = -part.width();
    bitmap.buffer = bytes.data();
    bitmap.num_grays = 256;
    bitmap.pixel_mode = FT_PIXEL_MODE_GRAY;
    FT_Outline view = outline.view();
    FT_Outline_Translate(&view, FT_Pos{-64} * part.x, FT_Pos{-64} * part.y);
    if (FT_Outline_Get_Bitmap(library, &view, &bitmap) != 0)
        throw Error("a letter is too large to draw");
    const std::uint8_t* from = bytes.data();
    for (int y = part.y; y < part.t; ++y) {
        std::uint8_t* to = coverage + std::int64_t{y - region.y} * region.width() + (part.x - region.x);
        for (int x = 0; x < part.width(); ++x)
            to[x] = static_cast<std::uint8_t>(std::min(to[x] + *from++, 255));
    }
}

} // namespace

struct Lettering::Glyphs {
    std::map<unsigned, Outline> outlines;
    std::vector<PlacedGlyph> placed;
    /// Pixels for each font unit.
    double scale_x;
    double scale_y;

    Outline in_pixels(const PlacedGlyph& glyph, double x, double y) const
    {
        Outline outline = outlines.at(glyph.id);
        for (FT_Vector& point : outline.points) {
            point = {std::lround((x + (glyph.x + point.x) * scale_x) * subpixels),
                     std::lround((y + (glyph.y + point.y) * scale_y) * subpixels)};
        }
        return outline;
    }
};

std::optional<std::string> find_inter(std::string_view weight)
{
    for (const std::string& folder :
         {resource_path("fonts"), std::string("/usr/share/fonts/opentype/inter"),
          std::string("/usr/share/fonts/truetype/inter"), std::string("/usr/share/fonts/inter")})
        for (const char* extension : {"otf", "ttf"})
            if (std::string file = fmt::format("{}/Inter-{}.{}", folder, weight, extension); file_exists(file))
                return file;
    return std::nullopt;
}

std::string default_font()
{
    if (auto file = find_inter("Regular"))
        return *file;
    throw Error("the font Inter is missing: install the package fonts-inter, or set \"font\" to a font file");
}

Lettering::Lettering(std::string_view text, const TextStyle& style)
{
    if (text.size() > most_text_bytes)
        throw Error(fmt::format("the text has {} bytes; the limit is {}", text.size(), most_text_bytes));
    if (std::max(style.size, style.size / style.pixel_aspect) > largest_size)
        throw Error(fmt::format("the size is {} pixels; the limit is {}", style.size, largest_size));
    const Font font(style.font);
    const double scale = style.size / font.face().units_per_EM;
    Glyphs glyphs{.scale_x = scale / style.pixel_aspect, .scale_y = scale};

    const double line_distance = font.face().height * style.line_spacing;
    const auto breaks = static_cast<double>(std::count(text.begin(), text.end(), '\n'));
    double baseline = breaks * line_distance - font.face().descender;
    height_ = (baseline + font.face().ascender) * scale;
    double widest = 0;
    std::istringstream lines{std::string(text)};
    for (std::string line; std::getline(lines, line); baseline -= line_distance) {
        std::erase(line, '\r');
        std::replace(line.begin(), line.end(), '\t', ' ');
        const std::size_t first = glyphs.placed.size();
        const double width = font.shape(line, baseline, glyphs.placed);
        for (std::size_t index = first; index < glyphs.placed.size(); ++index)
            glyphs.placed[index].x -= width * style.justify;
        widest = std::max(widest, width);
    }
    for (PlacedGlyph& glyph : glyphs.placed) {
        glyph.x += widest * style.justify;
        if (!glyphs.outlines.contains(glyph.id))
            glyphs.outlines[glyph.id] = font.outline(glyph.id);
    }
    width_ = widest * glyphs.scale_x;
    is_incomplete_ = glyphs.outlines.contains(0);
    glyphs_ = std::make_shared<Glyphs>(std::move(glyphs));
}

void Lettering::place(double x, double y)
{
    x_ = std::clamp<double>(x, -2 * coordinate_limit, 2 * coordinate_limit);
    y_ = std::clamp<double>(y, -2 * coordinate_limit, 2 * coordinate_limit);
}

Box Lettering::box() const
{
    Box box;
    for (const PlacedGlyph& glyph : glyphs_->placed) {
        Outline outline = glyphs_->in_pixels(glyph, x_, y_);
        box = unite(box, box_of(outline));
    }
    return box;
}

Hash Lettering::hash() const
{
    Hasher hasher;
    hasher.add(x_).add(y_).add(glyphs_->scale_x).add(glyphs_->scale_y);
    for (const auto& [id, outline] : glyphs_->outlines)
        hasher.add(id).add_all<FT_Vector>(outline.points);
    for (const PlacedGlyph& glyph : glyphs_->placed)
        hasher.add(glyph.id).add(glyph.x).add(glyph.y);
    return hasher.finish();
}

void Lettering::fill(const Box& region, std::uint8_t* coverage) const
{
    std::fill_n(coverage, region.area(), 0);
    const auto library = open_freetype();
    for (const PlacedGlyph& glyph : glyphs_->placed) {
        Outline outline = glyphs_->in_pixels(glyph, x_, y_);
        if (const Box part = intersect(box_of(outline), region); !part.empty())
            fill_outline(library.get(), outline, part, region, coverage);
    }
}

} // namespace pragmatte
