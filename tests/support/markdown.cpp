#include "tests/support/markdown.h"

#include "host/core/base/files.h"

#include <sstream>

namespace pragmatte::test {

std::vector<CodeBlock> code_blocks(const std::string& markdown_file)
{
    std::vector<CodeBlock> blocks;
    std::istringstream lines(read_file(markdown_file));
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with("```"))
            continue;
        CodeBlock& block = blocks.emplace_back();
        std::istringstream(line.substr(3)) >> block.language >> block.file;
        while (std::getline(lines, line) && line != "```")
            block.text += line + '\n';
    }
    return blocks;
}

} // namespace pragmatte::test
