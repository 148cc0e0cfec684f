"""Run a model's linear layers in 8-bit integers, on ONNX Runtime's kernels for x86 and Arm.

The rest stays in PyTorch, so any architecture works and nothing has to be exported.
"""

import onnx
import onnxruntime
import torch

# Each token has a scale of its own. The usual one scale for a whole batch lets a text's neighbours move its score.
_LINEAR = """
<ir_version: 8, opset_import: ["": 17, "com.microsoft": 1]>
linear (float[tokens, inputs] x) => (float[tokens, outputs] y)
<float one = {1}, float top = {127}, float tiny = {1e-20}, uint8 middle = {128}>
{
    size = Abs(x)
    largest = ReduceMax<axes = [1]>(size)
    above_zero = Max(largest, tiny)
    step = Div(above_zero, top)
    steps = Div(x, step)
    integers = QuantizeLinear(steps, one, middle)
    product = com.microsoft.MatMulIntegerToFloat(integers, weights, one, weight_steps, middle)
    rescaled = Mul(product, step)
    y = Add(rescaled, bias)
}
"""
# An x86 CPU without VNNI adds pairs of products in 16 bits, and 2 * 255 * 64 just fits.
_LARGEST_WEIGHT = 64
_ERRORS_ONLY = 3


class Int8Linear:
    """Works on the caller's thread."""

    def __init__(self, layer: torch.nn.Linear) -> None:
        weights = layer.weight.detach().T
        steps = weights.abs().amax(0).clamp(min=1e-20) / _LARGEST_WEIGHT
        constants = {
            "weights": (weights / steps).round().to(torch.int8),
            "weight_steps": steps,
            "bias": torch.zeros(len(steps)) if layer.bias is None else layer.bias.detach(),
        }
        model = onnx.parser.parse_model(_LINEAR)
        model.graph.initializer.extend(
            onnx.numpy_helper.from_array(values.numpy(), name) for name, values in constants.items()
        )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False  # or every layer would keep its own scratch memory
        options.log_severity_level = _ERRORS_ONLY
        self._session = onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])

    def __call__(self, input: torch.Tensor) -> torch.Tensor:
        (output,) = self._session.run(None, {"x": input.reshape(-1, input.shape[-1]).numpy()})
        return torch.from_numpy(output).reshape(*input.shape[:-1], -1)


def quantise(model: torch.nn.Module) -> None:
    for layer in model.modules():
        if type(layer) is torch.nn.Linear:
            # The layer itself stays, since some architectures look at its weights.
            vars(layer)["forward"] = Int8Linear(layer)
