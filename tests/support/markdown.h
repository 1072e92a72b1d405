// The manual's examples, so that tests can run them.
#pragma once

#include <string>
#include <vector>

namespace pragmatte::test {

/// A fenced block, which opens with its language and then, optionally, the name of the file that it shows.
struct CodeBlock {
    std::string language;
    std::string file;
    std::string text;
};

std::vector<CodeBlock> code_blocks(const std::string& markdown_file);

} // namespace pragmatte::test
