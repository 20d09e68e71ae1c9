"""Build with: python setup.py build_ext --inplace"""

from Cython.Build import cythonize
from setuptools import Extension, setup

import knightfast

module = Extension("farthest", ["farthest.pyx"], include_dirs=[knightfast.get_include()])
setup(ext_modules=cythonize([module]))
