import os
import subprocess
import sys

import pytest

CHECK = """
import torch
from trigpoint.models.linear import best_precision, frozen_linear

torch.manual_seed(0)
cpu = torch.device("cpu")
weight, bias, inputs = torch.rand(96, 256) + 1, torch.randn(96), torch.rand(37, 256) + 1
found = frozen_linear(weight, bias, best_precision(cpu), cpu)(inputs)
torch.testing.assert_close(found, inputs @ weight.T + bias, rtol=0.01, atol=0)
"""


@pytest.mark.parametrize("instructions", ["AVX2", "AVX512_CORE", "DEFAULT"])
def test_large_products_do_not_overflow_on_older_processors(instructions):
    subprocess.run([sys.executable, "-c", CHECK], env=os.environ | {"ONEDNN_MAX_CPU_ISA": instructions}, check=True)


def test_kernels_for_any_processor_do_without_avx2():
    subprocess.run([sys.executable, "-c", CHECK], env=os.environ | {"NUMBA_CPU_NAME": "generic"}, check=True)
