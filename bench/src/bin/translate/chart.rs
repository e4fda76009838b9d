//! Draws the ratios as a bar chart in SVG, in colours that show on a light page and on a dark one.

/// One translator's speed on one target, as a multiple of naga's.
pub struct Bar {
    pub label: &'static str,
    pub mean: f64,
    /// That of its worst file. naga's own bar has none.
    pub worst: Option<f64>,
}

const GREY: &str = "#79818b";
const BLUE: &str = "#2f81f7";
const LEFT: f64 = 124.0;
const LONGEST: f64 = 330.0;
const TOP: usize = 34;
const ROW: usize = 32;

pub fn svg(bars: &[Bar]) -> String {
    let scale = LONGEST / bars.iter().map(|bar| bar.mean).fold(1.0, f64::max);
    let rows: String = bars.iter().enumerate().map(|(at, bar)| row(at, bar, scale)).collect();
    let height = TOP + ROW * bars.len();
    let title = "Speed from WGSL to output, as a multiple of naga's (longer is faster)";
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="640" height="{height}" viewBox="0 0 640 {height}" role="img" font-family="sans-serif" font-size="14" fill="{GREY}">
<title>{title}</title>
<text y="17" font-weight="bold">{title}</text>
{rows}</svg>
"#
    )
}

fn row(at: usize, &Bar { label, mean, worst }: &Bar, scale: f64) -> String {
    let (y, width) = (TOP + ROW * at, mean * scale);
    let colour = if worst.is_some() { BLUE } else { GREY };
    let remark = worst.map_or(String::new(), |worst| format!(" (worst file {worst:.1}×)"));
    format!(
        r#"<g transform="translate({LEFT} {y})">
  <text x="-10" y="16" text-anchor="end">{label}</text>
  <rect width="{width:.0}" height="22" rx="3" fill="{colour}"/>
  <text x="{width:.0}" dx="8" y="16"><tspan font-weight="bold" fill="{colour}">{mean:.1}×</tspan>{remark}</text>
</g>
"#
    )
}
