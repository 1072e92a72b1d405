#include "host/io/codecs/exr_metadata.h"

#include "host/io/simd.h"

#include <ImfHeader.h>
#include <ImfStdIO.h>
#include <ImfStringAttribute.h>
#include <ImfStringVectorAttribute.h>
#include <ImfVersion.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <optional>
#include <set>

namespace pragmatte {
namespace {

constexpr const char* types_key = "exr/types";
constexpr std::size_t name_limit = 255;

bool describes_storage(std::string_view name)
{
    static const std::set<std::string_view> names{
        "channels",          "chunkCount", "compression", "dataWindow",       "displayWindow", "dwaCompressionLevel",
        "lineOrder",         "multiView",  "name",        "pixelAspectRatio", "preview",       "screenWindowCenter",
        "screenWindowWidth", "tiles",      "type",        "version",          "view",          "wrapmodes"};
    return names.contains(name) || name.starts_with("exr/") || name.starts_with("input/");
}

enum class Scalar { Int, Unsigned, Float, Double };

/// An attribute that is a run of numbers; a count of 0 is any.
struct NumberType {
    Scalar scalar;
    std::size_t count;
};

std::optional<NumberType> number_type(std::string_view name)
{
    static const std::map<std::string_view, NumberType> types{
        {"int", {Scalar::Int, 1}},           {"v2i", {Scalar::Int, 2}},
        {"v3i", {Scalar::Int, 3}},           {"box2i", {Scalar::Int, 4}},
        {"keycode", {Scalar::Int, 7}},       {"rational", {Scalar::Int, 2}},
        {"float", {Scalar::Float, 1}},       {"v2f", {Scalar::Float, 2}},
        {"v3f", {Scalar::Float, 3}},         {"box2f", {Scalar::Float, 4}},
        {"m33f", {Scalar::Float, 9}},        {"m44f", {Scalar::Float, 16}},
        {"double", {Scalar::Double, 1}},     {"v2d", {Scalar::Double, 2}},
        {"v3d", {Scalar::Double, 3}},        {"m33d", {Scalar::Double, 9}},
        {"m44d", {Scalar::Double, 16}},      {"timecode", {Scalar::Unsigned, 2}},
        {"floatvector", {Scalar::Float, 0}}, {"chromaticities", {Scalar::Float, 8}}};
    const auto found = types.find(name);
    return found == types.end() ? std::nullopt : std::optional(found->second);
}

/// Calls `visit` with a zero of the scalar's type.
template <class Visit>
void with_scalar(Scalar scalar, const Visit& visit)
{
    switch (scalar) {
    case Scalar::Int:
        return visit(std::int32_t{});
    case Scalar::Unsigned:
        return visit(std::uint32_t{});
    case Scalar::Float:
        return visit(float{});
    case Scalar::Double:
        return visit(double{});
    }
}

Value value_of(const Imf::Attribute& attribute)
{
    if (const auto* text = dynamic_cast<const Imf::StringAttribute*>(&attribute))
        return text->value();
    if (const auto* texts = dynamic_cast<const Imf::StringVectorAttribute*>(&attribute))
        return Value::Array(texts->value().begin(), texts->value().end());
    const auto type = number_type(attribute.typeName());
    if (!type)
        return {};
    Imf::StdOSStream stream;
    attribute.writeValueTo(stream, Imf::EXR_VERSION);
    const std::string bytes = stream.str();
    Value::Array numbers;
    with_scalar(type->scalar, [&](auto zero) {
        constexpr std::size_t size = sizeof zero;
        for (std::size_t at = 0; at + size <= bytes.size(); at += size)
            numbers.emplace_back(static_cast<double>(simd::load<decltype(zero)>(&bytes[at])));
    });
    return type->count == 1 ? numbers.front() : Value(std::move(numbers));
}

/// Null if the type cannot hold these numbers.
std::unique_ptr<Imf::Attribute> number_attribute(const std::string& type_name, const Value::Array& numbers)
{
    const auto type = number_type(type_name);
    if (!type || (type->count != 0 && type->count != numbers.size()))
        return nullptr;
    std::string bytes;
    bool fits = true;
    with_scalar(type->scalar, [&](auto zero) {
        using Limits = std::numeric_limits<decltype(zero)>;
        for (const Value& value : numbers) {
            const double number = *value.number();
            fits = fits && (!Limits::is_integer ||
                            (number == std::floor(number) && number >= Limits::lowest() && number <= Limits::max()));
            const auto stored = fits ? static_cast<decltype(zero)>(number) : zero;
            bytes.append(reinterpret_cast<const char*>(&stored), sizeof stored);
        }
    });
    if (!fits)
        return nullptr;
    Imf::StdISStream stream;
    stream.str(bytes);
    std::unique_ptr<Imf::Attribute> attribute(Imf::Attribute::newAttribute(type_name.c_str()));
    attribute->readValueFrom(stream, static_cast<int>(bytes.size()), Imf::EXR_VERSION);
    return attribute;
}

std::unique_ptr<Imf::Attribute> attribute_of(const Value& value, const std::string& stored_type)
{
    if (value.text())
        return std::make_unique<Imf::StringAttribute>(*value.text());
    const Value::Array items = value.array() ? *value.array() : Value::Array{value};
    if (std::all_of(items.begin(), items.end(), [](const Value& item) { return item.number(); }))
        for (const std::string& type :
             {stored_type, std::string("int"), std::string("float"), std::string("floatvector")})
            if (auto attribute = number_attribute(type, items))
                return attribute;
    if (std::all_of(items.begin(), items.end(), [](const Value& item) { return item.text(); })) {
        auto texts = std::make_unique<Imf::StringVectorAttribute>();
        for (const Value& item : items)
            texts->value().push_back(*item.text());
        return texts;
    }
    return std::make_unique<Imf::StringAttribute>(to_json(value));
}

} // namespace

void read_exr_metadata(const Imf::Header& header, std::map<std::string, Value>& metadata)
{
    for (auto entry = header.begin(); entry != header.end(); ++entry) {
        if (describes_storage(entry.name()) || metadata.contains(entry.name()))
            continue;
        Value value = value_of(entry.attribute());
        if (value.is_null())
            continue;
        if (!value.text())
            metadata[types_key].set(entry.name(), entry.attribute().typeName());
        metadata[entry.name()] = std::move(value);
    }
}

void write_exr_metadata(const std::map<std::string, Value>& metadata, Imf::Header& header)
{
    const auto types = metadata.find(types_key);
    for (const auto& [name, value] : metadata) {
        if (name.empty() || name.size() > name_limit || describes_storage(name))
            continue;
        const Value* stored = types == metadata.end() ? nullptr : types->second.find(name);
        const std::string usual = name == "timeCode" ? "timecode" : "";
        header.insert(name, *attribute_of(value, stored && stored->text() ? *stored->text() : usual));
    }
}

} // namespace pragmatte
