ossa_layer(report USES check render)
