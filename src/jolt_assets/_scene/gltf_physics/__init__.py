"""The physics extensions of a glTF. OMI's are restated in the terms of the Khronos ones, and one reader takes both."""
