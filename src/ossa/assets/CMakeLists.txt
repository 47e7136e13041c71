ossa_layer(assets USES model)
