"""The script that an analyst would write instead, on pandas, scikit-learn and Matplotlib.

    python benchmarks/peer.py TABLE FOLDER {full,bare} [FORM]

`bare` stores ten components' scores. `full` also stores each matrix and draws seven plain figures.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler


def read(path: str, form: str) -> pd.DataFrame:
    if form == "xlsx":
        return pd.read_excel(path, index_col=0, engine="calamine")
    marks = {"sep": ";", "decimal": ","} if form == "french" else {}
    table = pd.read_csv(path, index_col=0, **marks)
    if form == "counts":
        logs = np.log(table[(table > 0).all(axis=1)])
        table = np.log2(table / np.exp(logs.sub(logs.mean(axis=1), axis=0).median()) + 1)
        return table.loc[table.var(axis=1).nlargest(500).index].T
    return table.select_dtypes("number").dropna() if form in ("gaps", "labels") else table


def draw(folder: Path, steps: dict[str, pd.DataFrame], scores: pd.DataFrame, fit: PCA) -> None:
    import matplotlib

    matplotlib.use("Agg")
    from matplotlib import pyplot
    from matplotlib.patches import Circle

    pyplot.figure().gca().plot(*scores.to_numpy()[:, :2].T, ".", markersize=2)
    pyplot.savefig(folder / "projection.png", dpi=150)
    for name, step in steps.items():
        shown, axes = step.iloc[:15, :8].round(3), pyplot.figure().gca()
        axes.set_axis_off()
        axes.table(shown.to_numpy(), colLabels=shown.columns.tolist(), loc="center")
        pyplot.savefig(folder / f"{name}.png", dpi=150)
    axes = pyplot.figure().gca()
    axes.add_patch(Circle((0, 0), 1, fill=False))
    loadings = fit.components_.T * np.sqrt(fit.explained_variance_)
    for name, (x, y) in zip(steps["data"].columns[:30], loadings[:, :2], strict=False):
        axes.arrow(0, 0, x, y, head_width=0.02)
        axes.text(x, y, name)
    pyplot.savefig(folder / "circle.png", dpi=150)


def main(path: str, output: str, mode: str, form: str = "csv") -> None:
    (folder := Path(output)).mkdir(parents=True, exist_ok=True)
    x = read(path, form)
    scaler = StandardScaler(with_std=form != "counts").set_output(transform="pandas")
    fit = PCA(min(10, *x.shape), random_state=0).set_output(transform="pandas")
    y = scaler.fit_transform(x)
    scores = fit.fit_transform(y)
    scores.to_parquet(folder / "scores.parquet")
    if mode == "full":
        z = y / np.sqrt(len(y))
        part = z.iloc[:, :500] if z.shape[1] > 2000 else z
        steps = {
            "data": x,
            "centered": x - scaler.mean_,
            "standardized": y,
            "normalized": z,
            "correlation": part.T @ part,
        }
        means = pd.DataFrame({"mean": scaler.mean_}, x.columns)
        axes = pd.DataFrame(fit.components_.T, x.columns, scores.columns)
        for name, step in {**steps, "means": means, "eigenpairs": axes}.items():
            step.to_parquet(folder / f"{name}.parquet")
        np.savetxt(folder / "variance.txt", 100 * np.cumsum(fit.explained_variance_ratio_))
        draw(folder, steps, scores, fit)


if __name__ == "__main__":
    main(*sys.argv[1:])
