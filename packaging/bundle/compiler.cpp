// The bundle's `clang++`: clang's own driver, front end and optimiser, linked from LLVM's static libraries with only
// the x86 back end. It makes the code that Debian's clang makes, which is four times its size for the other
// processors, the static analyser and their libraries.
#include <clang/Basic/DiagnosticOptions.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Driver/Compilation.h>
#include <clang/Driver/Driver.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <llvm/Passes/PassPlugin.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Host.h>
#include <llvm/Support/InitLLVM.h>
#include <llvm/Support/TargetSelect.h>

#include <memory>
#include <vector>

/// Debian's LLVM expects to be linked with the Polly optimiser, which does nothing unless a flag asks for it.
llvm::PassPluginLibraryInfo getPollyPluginInfo()
{
    return {LLVM_PLUGIN_API_VERSION, "none", "", [](llvm::PassBuilder&) {}};
}

namespace {

clang::DiagnosticsEngine diagnostics_on_standard_error()
{
    auto* options = new clang::DiagnosticOptions;
    return clang::DiagnosticsEngine(new clang::DiagnosticIDs, options,
                                    new clang::TextDiagnosticPrinter(llvm::errs(), options));
}

/// Null for what kernels never need.
std::unique_ptr<clang::FrontendAction> make_action(clang::frontend::ActionKind kind)
{
    switch (kind) {
    case clang::frontend::EmitObj:
        return std::make_unique<clang::EmitObjAction>();
    case clang::frontend::EmitAssembly:
        return std::make_unique<clang::EmitAssemblyAction>();
    case clang::frontend::GeneratePCH:
        return std::make_unique<clang::GeneratePCHAction>();
    case clang::frontend::ParseSyntaxOnly:
        return std::make_unique<clang::SyntaxOnlyAction>();
    case clang::frontend::PrintPreprocessedInput:
        return std::make_unique<clang::PrintPreprocessedAction>();
    default:
        return nullptr;
    }
}

/// Runs one of the driver's `clang++ -cc1 ...` commands.
int compile(llvm::SmallVectorImpl<const char*>& command)
{
    clang::CompilerInstance compiler;
    clang::DiagnosticsEngine diagnostics = diagnostics_on_standard_error();
    if (!clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(), llvm::makeArrayRef(command).drop_front(2),
                                                   diagnostics, command[0]))
        return 1;
    compiler.createDiagnostics();

    std::vector<const char*> optimiser_options{command[0]};
    for (const std::string& option : compiler.getFrontendOpts().LLVMArgs)
        optimiser_options.push_back(option.c_str());
    llvm::cl::ParseCommandLineOptions(static_cast<int>(optimiser_options.size()), optimiser_options.data());

    const auto action = make_action(compiler.getFrontendOpts().ProgramAction);
    if (!action)
        llvm::errs() << "error: this build of clang only compiles Pragmatte's kernels\n";
    return action && compiler.ExecuteAction(*action) ? 0 : 1;
}

} // namespace

int main(int count, const char** arguments)
{
    const llvm::InitLLVM session(count, arguments);
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
    llvm::InitializeNativeTargetAsmParser();

    // The launcher gives its own path as the first argument, so the linker beside it is found.
    clang::DiagnosticsEngine diagnostics = diagnostics_on_standard_error();
    clang::driver::Driver driver(arguments[0], llvm::sys::getDefaultTargetTriple(), diagnostics);
    driver.CC1Main = compile;
    // Kernels are the same on every machine only if none of its headers and libraries are used.
    driver.SysRoot = driver.Dir + "/../sysroot";
    const std::unique_ptr<clang::driver::Compilation> compilation(
        driver.BuildCompilation(llvm::makeArrayRef(arguments, count)));
    if (!compilation || compilation->containsError())
        return 1;
    for (clang::driver::Command& job : compilation->getJobs())
        job.InProcess = true;
    llvm::SmallVector<std::pair<int, const clang::driver::Command*>> failures;
    driver.ExecuteCompilation(*compilation, failures);
    if (!failures.empty())
        return failures.front().first > 0 ? failures.front().first : 1;
    return diagnostics.hasErrorOccurred() ? 1 : 0;
}
