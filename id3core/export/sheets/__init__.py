"""The parts of the summary workbook: its look, its charts, and the sheet that predicts."""
