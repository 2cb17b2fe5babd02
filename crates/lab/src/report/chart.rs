//! A chart of estimates with their intervals, as SVG and as CSV.

use plotters::{
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};

use super::metrics::MetricScale;
use crate::{files::PLOT_COLUMNS, spreadsheet::csv_line, statistics::Estimate};

/// In pixels.
const WIDTH: u32 = 640;

/// In pixels.
const HEIGHT: u32 = 380;

/// Okabe and Ito's, which colour-blind people can tell apart. The sides' come first.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(230, 140, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
    RGBColor(60, 60, 60),
];
const TEXT_COLOUR: RGBColor = RGBColor(40, 44, 50);
const MUTED_COLOUR: RGBColor = RGBColor(105, 112, 120);
const GRID: RGBColor = RGBColor(226, 229, 233);

/// About how many pixels a letter of a label takes.
const LETTER_WIDTH: usize = 7;

/// Each colour is used solid, and then hollow. More lines than that cannot be told apart.
pub const MOST_SERIES: usize = 2 * COLOURS.len();

/// The marks of the series with this index.
fn style(index: usize) -> ShapeStyle {
    let colour = COLOURS[index % COLOURS.len()];
    if index < COLOURS.len() { colour.filled() } else { colour.stroke_width(2) }
}

pub struct Series {
    pub name: String,
    /// One for each of the chart's labels.
    pub estimates: Vec<Option<Estimate>>,
}

pub struct Chart {
    pub title: String,
    /// What the labels are values of, and its unit if it has one.
    pub across: (String, Option<&'static str>),
    pub labels: Vec<String>,
    pub scale: MetricScale,
    pub series: Vec<Series>,
    /// Joined points if the labels are numbers. Otherwise, bars.
    pub is_curve: bool,
    /// Counts have no sample size or interval to show.
    pub is_count: bool,
}

fn shortened(text: &str, most: usize) -> String {
    let mut letters = text.chars();
    let start: String = letters.by_ref().take(most.max(1)).collect();
    if letters.next().is_some() { start + "…" } else { start }
}

fn font(size: u32, colour: &RGBColor, across: HPos) -> TextStyle<'_> {
    ("sans-serif", size).into_font().color(colour).pos(Pos::new(across, VPos::Center))
}

impl Chart {
    fn numbers(&self) -> Option<Vec<f64>> {
        let number = |label: &String| label.parse().ok().filter(|number: &f64| number.is_finite());
        self.labels
            .iter()
            .map(number)
            .collect::<Option<_>>()
            .filter(|_| self.is_curve && self.labels.len() > 1)
    }

    /// An estimate's mean and the ends of its interval, in the chart's unit.
    fn marks(&self, estimate: &Estimate) -> [f64; 3] {
        let [low, high] = estimate.interval.unwrap_or([estimate.mean; 2]);
        [estimate.mean, low, high].map(|value| value * self.scale.factor())
    }

    fn heights(&self) -> std::ops::Range<f64> {
        if self.scale == MetricScale::Rate {
            return 0.0..100.0;
        }
        let estimates = self.series.iter().flat_map(|series| series.estimates.iter().flatten());
        let marks = estimates.flat_map(|estimate| self.marks(estimate));
        let (low, high) = marks.fold((0f64, 0f64), |(low, high), it| (low.min(it), high.max(it)));
        if low == high { 0.0..1.0 } else { 1.08 * low..1.08 * high }
    }

    pub fn to_svg(&self) -> String {
        let mut svg = String::new();
        self.draw(&SVGBackend::with_string(&mut svg, (WIDTH, HEIGHT)).into_drawing_area())
            .expect("it draws to memory");
        svg.lines().map(|line| warhive_story::xml_text(line) + "\n").collect()
    }

    fn draw(
        &self,
        page: &DrawingArea<SVGBackend, plotters::coord::Shift>,
    ) -> Result<(), DrawingAreaErrorKind<std::io::Error>> {
        let numbers = self.numbers();
        let places = numbers
            .clone()
            .unwrap_or_else(|| (0..self.labels.len()).map(|index| index as f64).collect());
        let (first, last) =
            (places.first().copied().unwrap_or(0.0), places.last().copied().unwrap_or(0.0));
        let margin = if numbers.is_some() { 0.06 * (last - first) } else { 0.6 };
        page.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(page)
            .margin_top(if self.series.len() > COLOURS.len() { 84 } else { 66 })
            .margin_left(6)
            .margin_right(16)
            .margin_bottom(68)
            .y_label_area_size(64)
            .build_cartesian_2d(first - margin..last + margin, self.heights())?;
        let tidy = |value: &f64| format!("{}", (value * 1e6).round() / 1e6);
        (chart
            .configure_mesh()
            .disable_x_mesh()
            .y_labels(7)
            .max_light_lines(0)
            .bold_line_style(GRID))
        .axis_style(GRID)
        .label_style(("sans-serif", 15).into_font().color(&MUTED_COLOUR))
        .y_label_formatter(&tidy)
        .y_desc(self.scale.unit())
        .draw()?;

        let count = self.series.len() as f64;
        for (index, series) in self.series.iter().enumerate() {
            let colour = COLOURS[index % COLOURS.len()];
            // Series stand side by side, so that their intervals do not hide each other.
            let width = if numbers.is_some() { margin / 8.0 } else { 0.8 / count };
            let shift = (index as f64 - (count - 1.0) / 2.0) * width;
            let points = places.iter().zip(&series.estimates);
            let points: Vec<_> =
                points.filter_map(|(x, it)| Some((x + shift, self.marks(it.as_ref()?)))).collect();
            let means = points.iter().map(|&(x, [mean, ..])| (x, mean));
            if numbers.is_some() {
                chart.draw_series([PathElement::new(
                    means.clone().collect::<Vec<_>>(),
                    colour.stroke_width(2),
                )])?;
                chart.draw_series(means.map(|point| Circle::new(point, 4, style(index))))?;
            } else {
                let bar = |(x, mean)| {
                    Rectangle::new(
                        [(x - 0.46 * width, 0.0), (x + 0.46 * width, mean)],
                        style(index),
                    )
                };
                chart.draw_series(means.map(bar))?;
            }
            let whisker = if numbers.is_some() { colour } else { TEXT_COLOUR };
            for &(x, [_, low, high]) in points.iter().filter(|(_, [_, low, high])| low < high) {
                let [(x, low), (_, high)] = [low, high].map(|y| chart.backend_coord(&(x, y)));
                let path =
                    [(x - 4, low), (x + 4, low), (x, low), (x, high), (x - 4, high), (x + 4, high)];
                page.draw(&PathElement::new(path, whisker))?;
            }
        }
        let pixels: Vec<_> = places.iter().map(|&x| chart.backend_coord(&(x, 0.0)).0).collect();
        self.annotate(page, &pixels)?;
        page.present()
    }

    fn annotate(
        &self,
        page: &DrawingArea<SVGBackend, plotters::coord::Shift>,
        pixels: &[i32],
    ) -> Result<(), DrawingAreaErrorKind<std::io::Error>> {
        let (width, height) = (WIDTH as i32, HEIGHT as i32);
        page.draw_text(&shortened(&self.title, 64), &font(20, &TEXT_COLOUR, HPos::Left), (12, 18))?;
        let rows = self.series.chunks(COLOURS.len()).filter(|_| self.series.len() > 1);
        for (row, all) in rows.enumerate() {
            let (mut left, top) = (12, 38 + 18 * row as i32);
            for (index, series) in (row * COLOURS.len()..).zip(all) {
                let letters = (width as usize / all.len()).saturating_sub(36) / LETTER_WIDTH;
                let name = shortened(&series.name, letters);
                page.draw(&Rectangle::new([(left, top), (left + 11, top + 11)], style(index)))?;
                page.draw_text(&name, &font(15, &TEXT_COLOUR, HPos::Left), (left + 16, top + 6))?;
                left += 30 + (LETTER_WIDTH * name.chars().count()) as i32;
            }
        }
        let (room, mut free_from) =
            ((width as usize - 80) / self.labels.len().max(1) / LETTER_WIDTH, i32::MIN);
        for (index, (label, &x)) in self.labels.iter().zip(pixels).enumerate() {
            let sizes = self.series.iter().filter_map(|series| Some(series.estimates[index]?.n));
            let size = match (sizes.clone().min(), sizes.max()) {
                _ if self.is_count => String::new(),
                (Some(least), Some(most)) if least < most => format!("n={least}–{most}"),
                (least, _) => format!("n={}", least.unwrap_or(0)),
            };
            let label = shortened(label, room.max(8));
            let half =
                (LETTER_WIDTH * label.chars().count().max(size.chars().count() * 6 / 7)) as i32 / 2;
            // Crowded labels are thinned out. The CSV has them all.
            if x - half >= free_from {
                page.draw_text(&label, &font(15, &TEXT_COLOUR, HPos::Center), (x, height - 56))?;
                page.draw_text(&size, &font(13, &MUTED_COLOUR, HPos::Center), (x, height - 40))?;
                free_from = x + half + 2;
            }
        }
        let (name, unit) = &self.across;
        let across = unit.map_or(name.clone(), |unit| format!("{name} ({unit})"));
        page.draw_text(
            &shortened(&across, 56),
            &font(15, &TEXT_COLOUR, HPos::Left),
            (64, height - 16),
        )?;
        let interval = if self.scale == MetricScale::Rate {
            "95% Wilson intervals"
        } else {
            "95% intervals of the mean"
        };
        page.draw_text(
            if self.is_count { "" } else { interval },
            &font(13, &MUTED_COLOUR, HPos::Right),
            (width - 16, height - 16),
        )
    }

    pub fn to_csv(&self) -> Vec<u8> {
        let mut csv = csv_line([self.across.0.as_str()].into_iter().chain(PLOT_COLUMNS));
        for series in &self.series {
            for (label, estimate) in self.labels.iter().zip(&series.estimates) {
                let [mean, low, high] = std::array::from_fn(|index| {
                    let known = estimate.filter(|it| index == 0 || it.interval.is_some());
                    known.map_or(String::new(), |it| format!("{:.4}", self.marks(&it)[index]))
                });
                let n = estimate.map_or(0, |it| it.n).to_string();
                let unit = self.scale.unit();
                csv.extend(csv_line([label, &series.name, &n, &mean, &low, &high, &unit]));
            }
        }
        csv
    }
}
