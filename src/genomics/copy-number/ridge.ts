// Weighted ridge regression, for a few dozen predictors.

export interface RidgeFit {
  coefficients: Float64Array;
  /** Each row's residual as it would be had the fit not seen that row. */
  heldOutResiduals: Float64Array;
}

export interface Rows {
  /** Row after row, `width` values each. */
  predictors: Float64Array;
  width: number;
  responses: Float64Array;
  weights: Float64Array;
}

/** In place: the lower triangle becomes L, where L Lᵀ is the matrix. */
function cholesky(matrix: Float64Array, size: number): void {
  for (let row = 0; row < size; row++)
    for (let column = 0; column <= row; column++) {
      let sum = matrix[row * size + column]!;
      for (let at = 0; at < column; at++) sum -= matrix[row * size + at]! * matrix[column * size + at]!;
      matrix[row * size + column] = row === column ? Math.sqrt(sum) : sum / matrix[column * size + column]!;
    }
}

function solveLower(lower: Float64Array, vector: Float64Array): void {
  const size = vector.length;
  for (let row = 0; row < size; row++) {
    let sum = vector[row]!;
    for (let at = 0; at < row; at++) sum -= lower[row * size + at]! * vector[at]!;
    vector[row] = sum / lower[row * size + row]!;
  }
}

function solveUpper(lower: Float64Array, vector: Float64Array): void {
  const size = vector.length;
  for (let row = size - 1; row >= 0; row--) {
    let sum = vector[row]!;
    for (let at = row + 1; at < size; at++) sum -= lower[at * size + row]! * vector[at]!;
    vector[row] = sum / lower[row * size + row]!;
  }
}

/** `penalties` has one for each predictor: the inverse of its coefficient's prior variance. */
export function fitRidge({ predictors, width, responses, weights }: Rows, penalties: number[]): RidgeFit {
  const gram = new Float64Array(width * width);
  const coefficients = new Float64Array(width);
  weights.forEach((weight, row) => {
    const from = row * width;
    for (let a = 0; weight > 0 && a < width; a++) {
      const weighted = weight * predictors[from + a]!;
      coefficients[a]! += weighted * responses[row]!;
      for (let b = 0; b <= a; b++) gram[a * width + b]! += weighted * predictors[from + b]!;
    }
  });
  penalties.forEach((penalty, at) => (gram[at * width + at]! += penalty));
  cholesky(gram, width);
  solveLower(gram, coefficients);
  solveUpper(gram, coefficients);

  const values = new Float64Array(width);
  const heldOutResiduals = responses.map((response, row) => {
    values.set(predictors.subarray(row * width, (row + 1) * width));
    let residual = response;
    for (let at = 0; at < width; at++) residual -= values[at]! * coefficients[at]!;
    solveLower(gram, values);
    let leverage = 0;
    for (let at = 0; at < width; at++) leverage += weights[row]! * values[at]! ** 2;
    return residual / (1 - leverage);
  });
  return { coefficients, heldOutResiduals };
}
