#pragma once

#include <memory>

#include "analysis/datasets/csv_survey.hpp"
#include "libjfr/export/table_pass.hpp"

namespace jfr {

// One row of CSV for each event, with the values that JSON lines give it.
class CsvPass : public TablePass {
 public:
  // `survey` must have run before this pass. `for_terminal` makes control characters visible.
  CsvPass(Treatment treatment, const TableDestination& destination, std::shared_ptr<JsonFormat> format,
          std::shared_ptr<const CsvSurvey> survey, bool for_terminal)
      : TablePass(std::move(treatment), destination, std::move(format)),
        survey_(std::move(survey)),
        for_terminal_(for_terminal) {}

  void begin() override;

 private:
  RendererFactory rows(const Chunk& chunk) override;
  std::string header(std::string_view type_name) const override;

  std::shared_ptr<const CsvSurvey> survey_;
  bool for_terminal_;
};

}  // namespace jfr
