#include "host/graph/links.h"

#include "host/core/base/error.h"
#include "host/graph/animation.h"
#include "host/graph/group.h"
#include "pragma_parser/expression.h"

namespace pragmatte {
namespace {

std::string changed_text(const std::string& original, const LinkChange& change)
{
    std::string text = original;
    try {
        const std::vector<NameUse> uses = Expression::parse(original).names();
        for (auto use = uses.rbegin(); use != uses.rend(); ++use) {
            if (use->member.empty())
                continue;
            NameUse changed = *use;
            change(changed.name, changed.member);
            text.replace(text.find(use->member, use->offset + use->name.size()), use->member.size(), changed.member);
            text.replace(use->offset, use->name.size(), changed.name);
        }
    } catch (const ParseError&) {
        return original;
    }
    return text;
}

void change_value(Value& value, const LinkChange& change)
{
    if (const std::string* text = expression_text(value)) {
        value.set("expr", changed_text(*text, change));
    } else if (Value::Array* elements = value.array()) {
        for (Value& element : *elements)
            change_value(element, change);
    } else if (Value::Object* members = value.object()) {
        for (auto& member : *members)
            change_value(member.second, change);
    }
}

} // namespace

void change_links(Node& node, const LinkChange& change)
{
    change_value(node.params, change);
    if (node.op != group_op)
        return;
    Group group;
    try {
        group = read_group(node);
    } catch (const Error&) {
        return;
    }
    for (auto& inner : group.nodes) {
        change_links(inner.second, [&](std::string& name, std::string& parameter) {
            if (name != "parent" && !group.nodes.contains(name))
                change(name, parameter);
        });
    }
    write_group(node, group);
}

std::string unused_name(const NodeMap& nodes, const std::string& name)
{
    const std::string stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
    std::string candidate = name;
    for (int number = 1; nodes.contains(candidate); ++number)
        candidate = stem + std::to_string(number);
    return candidate;
}

} // namespace pragmatte
