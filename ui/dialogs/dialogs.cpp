#include "ui/dialogs/dialogs.h"

#include "ui/dialogs/modal.h"

namespace pragmatte {

void Dialogs::draw_question()
{
    const Question question = editor_.questions.front();
    std::vector<std::string> labels;
    labels.reserve(question.answers.size());
    for (const Answer& answer : question.answers)
        labels.push_back(answer.label);
    begin_modal(question.title, px(460, 0));
    paragraph(question.text, color::dim_text);
    ImGui::Spacing();
    const std::optional<int> pressed = modal_buttons(labels);
    end_modal();
    if (!pressed)
        return;
    editor_.questions.pop_front();
    if (const auto& action = question.answers[*pressed].action)
        action();
}

void Dialogs::draw()
{
    if (!editor_.questions.empty())
        draw_question();
    else if (editor_.file_request)
        browser_.draw(*editor_.file_request);
    else if (editor_.render_request)
        render_.draw(*editor_.render_request);
    else if (help_)
        help_ = draw_help();
    close_abandoned_modal();
}

} // namespace pragmatte
