"""Open the INPUT of an analysis."""

from genrebench.analyses.corpus import AnalysisInput
from genrebench.api.inputs import Inputs, palette_and_mask, read
from genrebench.core.mask import NO_MASK, Mask
from genrebench.document.main_text import TextChoice, check_text_choice


def open_analysis_input(inputs: Inputs, text: TextChoice, also_hide: Mask = NO_MASK) -> AnalysisInput:
    """A test input passes the training input's mask as `also_hide`."""
    check_text_choice(text)
    palette, mask = palette_and_mask(inputs)
    return AnalysisInput(palette.name, read(inputs), mask | also_hide, palette, text)
